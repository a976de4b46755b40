import { describeField, type Git, settle, showName } from "../field.ts";
import type { Head } from "./status.ts";

/** How the branch stands to its upstream. Undefined for a detached or unborn HEAD. */
export async function describeUpstream(git: Git, head: Head): Promise<string | undefined> {
  const { branch, commit, upstream, distance } = head;
  if (!branch || !commit) return undefined;
  if (upstream && !distance) return `upstream ${showName(upstream)} is gone`;
  if (upstream && distance)
    return `ahead ${distance.ahead} / behind ${distance.behind} (upstream ${showName(upstream)})`;

  // Status leaves out an upstream that the remote's refspec never fetches.
  const setting = await settle(git.output("config", "--default=", "--get", `branch.${branch}.merge`));
  if (!setting.known) return `upstream ${describeField(setting, String)}`;
  return setting.value.trim() ? "upstream is set but not fetched, so ahead and behind are unknown" : "no upstream";
}
