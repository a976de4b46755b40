import { countOf, oneLine } from "pi-workbench-core/host/text";
import { listSome, shortId, showName, showPath } from "./field.ts";
import type { FileChange } from "./fields/diff.ts";
import type { Location } from "./fields/location.ts";
import type { Remote } from "./fields/remotes.ts";
import type { Head, Status } from "./fields/status.ts";
import type { Submodule } from "./fields/submodules.ts";
import type { Worktree } from "./fields/worktrees.ts";

const LISTED = 5;
const SUBJECT_LENGTH = 80;
const ROOT_LENGTH = 300;

export function describeLocation({ root, kind, shallow, linked }: Location, superproject: string): string {
  const notes = [
    kind === "bare" && "bare repository",
    kind === "git-directory" && "inside the git directory",
    shallow && "shallow clone",
    linked && "linked worktree",
    superproject && `submodule of ${showPath(superproject, ROOT_LENGTH)}`,
  ].filter(Boolean);
  return showPath(root, ROOT_LENGTH) + (notes.length > 0 ? ` (${notes.join(", ")})` : "");
}

export function describeHead({ branch, commit }: Head): string {
  if (!branch) return `detached HEAD at ${shortId(commit ?? "")}`;
  return showName(branch) + (commit ? "" : " (unborn: no commits yet)");
}

export function describeUpstream({ branch, commit, upstream, distance }: Head, tracking: string[]): string | undefined {
  if (!branch || !commit) return undefined;
  if (!upstream)
    return tracking.includes(branch)
      ? "upstream is set but not fetched, so ahead and behind are unknown"
      : "no upstream";
  if (!distance) return `upstream ${showName(upstream)} is gone`;
  return `ahead ${distance.ahead} / behind ${distance.behind} (upstream ${showName(upstream)})`;
}

export function describeDirty({ counts, submodules }: Status): string {
  const { modified, staged, untracked, deleted, conflicts } = counts;
  const text = `${modified} modified, ${staged} staged, ${untracked} untracked, ${deleted} deleted`;
  if (Object.values(counts).every((count) => count === 0)) return `${text} (clean)`;
  const among = submodules.size > 0 ? ` (including ${countOf(submodules.size, "submodule")})` : "";
  return text + (conflicts > 0 ? `, ${conflicts} CONFLICTS` : "") + among;
}

export function describeDiff(files: FileChange[]): string {
  const total = (side: "added" | "removed"): number => files.reduce((sum, { lines }) => sum + (lines?.[side] ?? 0), 0);
  const summary = `+${total("added")}/-${total("removed")} across ${countOf(files.length, "file")}`;
  const each = files.map(
    ({ path, lines }) => `${showPath(path)} (${lines ? `+${lines.added}/-${lines.removed}` : "binary"})`,
  );
  return files.length > 0 ? `${summary}\n  top: ${listSome(each, LISTED)}` : summary;
}

export function describeCommits(commits: string[]): string {
  return commits.map((commit) => oneLine(commit, SUBJECT_LENGTH)).join(" | ") || "no commits yet";
}

export function describeRemotes(remotes: Remote[]): string {
  const each = remotes.map(({ name, address }) => `${address} (${showName(name)})`);
  return listSome(each, LISTED) || "none";
}

export function describeWorktrees(worktrees: Worktree[]): string {
  if (worktrees.length === 1) return "1 (this one)";
  const each = worktrees.map(({ path, branch, flags }, index) => {
    const notes = [index === 0 && "primary", branch && showName(branch), ...flags].filter(Boolean);
    return `${showPath(path)} (${notes.join(", ")})`;
  });
  return `${worktrees.length} — ${listSome(each, LISTED)}`;
}

export function describeStashes(stashes: string[]): string {
  const each = stashes.map((stash) => oneLine(stash, SUBJECT_LENGTH));
  return stashes.length > 0 ? `${stashes.length} — ${listSome(each, 3, " | ")}` : "none";
}

export function describeSubmodules(submodules: Submodule[]): string {
  const each = submodules.map(({ path, states }) => `${showPath(path)} (${states.join(", ") || "clean"})`);
  return `${submodules.length} — ${listSome(each, LISTED)}`;
}
