import type { ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { installedPackage, isNewer, latestRelease } from "../about/release.ts";
import { discoverBranches, type KnownProject } from "../commands/branches.ts";

/** The background work of a terminal session: branches for completion, and the update notice. */
export async function startUp(
  ctx: ExtensionContext,
  project: KnownProject,
  reason: SessionStartEvent["reason"],
  ending: AbortSignal,
): Promise<void> {
  await discoverBranches(project, ending);
  if (reason !== "startup" || /^(?:1|true|yes)$/i.test(process.env.PI_FALLOW_DISABLE_UPDATE_NOTICE ?? "")) return;
  const installed = installedPackage();
  const latest = await latestRelease(installed, ending);
  if (ending.aborted || latest.status !== "known" || !isNewer(latest.version, installed.version)) return;
  const { name, version } = installed;
  ctx.ui.notify(`${name} ${latest.version} is available (you have ${version}). Run: pi update npm:${name}`, "warning");
}
