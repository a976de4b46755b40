// What the review did not see. It is found by subtraction, so a file that is left out in a new way is still named.
import { realpathSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { changedFiles, gitOutput } from "pi-workbench-core/git";
import { displayPath, isInside, resolveUserPath } from "pi-workbench-core/host";
import type { ReviewCoverage, TreeSnapshot } from "pi-workbench-core/protocol";

export type UnreviewedFile = ReviewCoverage["skipped"][number];

interface ReviewedChange {
  baseline: TreeSnapshot;
  now: TreeSnapshot;
  coverage: ReviewCoverage;
  /** Absolute and real. */
  written: readonly string[];
}

/** Paths are relative to the top of the working tree, or absolute outside it. */
export async function findUnreviewed(change: ReviewedChange, signal?: AbortSignal): Promise<UnreviewedFile[]> {
  const { baseline, now, coverage, written } = change;
  const changed = (await changedFiles(baseline, now, { signal })).map(({ path }) => path);
  const reasons = new Map(changed.map((path) => [path, "left out by the review"]));
  for (const { path, reason } of coverage.skipped) reasons.set(path, reason);

  const root = realpathSync(now.root);
  const outside = written.filter((path) => !isInside(root, path));
  const inside = written.filter((path) => isInside(root, path)).map((path) => displayPath(root, path));
  const unchanged = inside.filter((path) => !reasons.has(path));
  for (const path of outside) reasons.set(path, "outside the repository");
  for (const path of await hiddenFromGit(root, unchanged, signal)) reasons.set(path, "ignored, or in a submodule");

  for (const path of coverage.files) reasons.delete(path);
  return [...reasons].map(([path, reason]) => ({ path, reason }));
}

/** The files that the session's `edit` and `write` calls changed, and that still exist. */
export function filesWritten({ cwd, sessionManager }: ExtensionContext): string[] {
  const messages = sessionManager.getBranch().flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
  const results = messages.filter((message) => message.role === "toolResult");
  const succeeded = new Set(results.filter(({ isError }) => !isError).map(({ toolCallId }) => toolCallId));
  const paths = messages
    .flatMap((message) => (message.role === "assistant" ? message.content : []))
    .filter((part) => part.type === "toolCall")
    .filter(({ id, name }) => succeeded.has(id) && (name === "edit" || name === "write"))
    .flatMap((call) => existingPath(resolveUserPath(cwd, String(call.arguments.path))) ?? []);
  return [...new Set(paths)];
}

function existingPath(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}

async function hiddenFromGit(root: string, paths: string[], signal?: AbortSignal): Promise<string[]> {
  if (paths.length === 0) return [];
  const query = ["--literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...paths];
  const listed = new Set((await gitOutput(root, query, { signal })).split("\0"));
  return paths.filter((path) => !listed.has(path));
}
