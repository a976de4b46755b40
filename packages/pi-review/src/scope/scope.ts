import { join } from "node:path";
import {
  captureTree,
  diffTrees,
  dirtyPaths,
  exportCommit,
  type FileDiff,
  repositoryRoot,
  resolveCommit,
  type TreeSource,
} from "pi-workbench-core/git";
import { countOf, messageOf } from "pi-workbench-core/host/text";
import type { ReviewRequest } from "pi-workbench-core/protocol";
import type { SkippedFile } from "../findings/report.ts";
import { CHUNK_CHARACTERS, type Chunk, chunkDiffs } from "./chunks.ts";
import type { PullRequest } from "./github.ts";
import { dirtySubmodules, isIgnored, setAside } from "./skipped.ts";
import { resolveTarget } from "./target.ts";

/** A change, ready to be reviewed. */
export interface ReviewScope {
  root: string;
  description: string;
  from: TreeSource;
  to: TreeSource;
  /** Where the files of `to` can be read: `root`, unless the working tree holds something else. */
  directory: string;
  files: FileDiff[];
  skipped: SkippedFile[];
  chunks: Chunk[];
  /** What the author says that the change is for. */
  intent?: string;
  /** Paths that held uncommitted work before the change began. */
  dirtyAtStart?: string[];
  /** The commit against which the working tree can be analysed, and which files of that analysis concern this change. */
  analysis?: { base: string; covers(file: string): boolean };
  pull?: PullRequest;
  /** Why the change may hold more than the user meant. */
  warning?: string;
}

const MAX_CHUNKS = 40;
const CONTEXT_LINES = 8;

/** The change that a command's target names. `scratch` must last as long as the scope is used. */
export async function scopeOfTarget(
  typed: string | undefined,
  { cwd, scratch, signal }: { cwd: string; scratch: string; signal: AbortSignal },
): Promise<ReviewScope> {
  const root = await repositoryRoot(cwd).catch((cause: unknown) => {
    throw new Error(
      `A change can be found only in a git working tree, and ${cwd} is not usable as one: ${messageOf(cause)}.`,
      { cause },
    );
  });
  const { description, from, to, path, pull, warning } = await resolveTarget({ root, cwd, signal }, typed);
  const isCheckedOut = !to || (to === (await resolveCommit(root, "HEAD")) && (await dirtyPaths(root)).length === 0);
  const directory = isCheckedOut ? root : join(scratch, "code");
  if (!isCheckedOut) await exportCommit(root, to, directory, { signal });
  const covers = (file: string): boolean => !path || file === path || file.startsWith(`${path}/`);
  const outline = {
    root,
    description,
    directory,
    pull,
    warning,
    from: { root, tree: from },
    to: to
      ? { root, tree: to }
      : await captureTree(root, join(scratch, "objects"), { content: "as-committed", signal }),
    intent: pull && `${pull.title}\n\n${pull.body}`,
    analysis: isCheckedOut && (await resolveCommit(root, from)) ? { base: from, covers } : undefined,
  };
  const scope = await withDiff(outline, { paths: path ? [path] : [], signal });
  if (to) return scope;
  const isListed = (folder: string): boolean => scope.skipped.some((file) => file.path === folder);
  const unseen = (await dirtySubmodules(root)).filter(
    (folder) => !isListed(folder) && (covers(folder) || path?.startsWith(`${folder}/`)),
  );
  const skipped = unseen.map((folder): SkippedFile => ({ path: folder, reason: "submodule" }));
  if (path && (await isIgnored(root, path))) skipped.push({ path, reason: "ignored" });
  return { ...scope, skipped: [...scope.skipped, ...skipped] };
}

/** Everything between another package's baseline and the working tree. */
export async function scopeSinceBaseline(
  { baseline, dirtyAtStart, intent, signal }: ReviewRequest,
  scratch: string,
): Promise<ReviewScope> {
  const { root, head } = baseline;
  const to = await captureTree(root, join(scratch, "objects"), { signal, skipHuge: true });
  const description = "the change since the baseline";
  const scope = await withDiff(
    { root, description, directory: root, from: baseline, to, intent, dirtyAtStart },
    { signal },
  );
  // The analysis starts from a commit, so it also sees the work that was already there.
  const covers = (file: string): boolean =>
    !dirtyAtStart.includes(file) || scope.files.some(({ path }) => path === file);
  return { ...scope, analysis: head ? { base: head, covers } : undefined };
}

export function whyEmpty({ description, skipped }: ReviewScope): string {
  if (skipped.length === 0) return `Nothing has changed (${description}).`;
  const named = skipped.slice(0, 20).map(({ path, reason }) => `${path} (${reason})`);
  const rest = skipped.length > named.length ? `, and ${skipped.length - named.length} more` : "";
  return `Only skipped files have changed (${description}): ${named.join(", ")}${rest}.`;
}

async function withDiff(
  outline: Omit<ReviewScope, "files" | "skipped" | "chunks">,
  options: { paths?: string[]; signal: AbortSignal },
): Promise<ReviewScope> {
  const diffs = await diffTrees(outline.from, outline.to, { ...options, renames: true, context: CONTEXT_LINES });
  const { files, skipped } = await setAside(diffs, outline);
  const size = files.reduce((sum, { hunks }) => sum + hunks.length, 0);
  if (size > MAX_CHUNKS * CHUNK_CHARACTERS) {
    const largest = files.reduce((a, b) => (b.hunks.length > a.hunks.length ? b : a));
    const megabytes = (characters: number): string => `${(characters / 1e6).toFixed(1)} MB`;
    throw new Error(
      `The diff is ${megabytes(size)} in ${countOf(files.length, "file")}, and the limit is ${megabytes(MAX_CHUNKS * CHUNK_CHARACTERS)}. The largest is ${largest.path}. Name a path or a shorter range, or mark data files linguist-generated in .gitattributes.`,
    );
  }
  return { ...outline, files, skipped, chunks: chunkDiffs(files) };
}
