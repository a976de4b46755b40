import { installedPackage, isNewer, latestRelease } from "../about/release.ts";
import { nonEmpty } from "../reports/json.ts";
import type { Invocation } from "../session.ts";
import { withLoader } from "../session.ts";
import { say } from "./present.ts";

export async function showAbout(invocation: Invocation): Promise<void> {
  const installed = installedPackage();
  const { name, version, folder, fromNpm, repository } = installed;
  const latest = await withLoader(invocation, "Looking for the latest version", (signal) =>
    latestRelease(installed, signal),
  );
  const launcher = invocation.session.runner.launcherFor(invocation.ctx.cwd);
  const lines = [
    `${name} ${version}`,
    `Installed in: ${folder}`,
    `Latest version: ${latest.status === "known" ? latest.version + (isNewer(latest.version, version) ? " (newer)" : "") : latest.reason}`,
    fromNpm ? `To update: pi update npm:${name}` : "To update: pull the checkout, or run pi update for a git install",
    `Fallow: ${launcher ? `${launcher.path} (from ${launcher.route})` : "not looked for yet; the first analysis does that"}`,
    repository && `Source: https://${repository}`,
    "Fallow's manual: https://docs.fallow.tools",
  ];
  await say(invocation, { text: nonEmpty(lines).join("\n"), data: { version: 1, installed, latest, launcher } });
}
