import { join } from "node:path";
import {
  captureTree,
  diffTrees,
  type FileDiff,
  repositoryRoot,
  resolveCommit,
  type TreeSource,
} from "pi-workbench-core/git";
import { countOf, messageOf } from "pi-workbench-core/host/text";
import type { ReviewRequest } from "pi-workbench-core/protocol";
import type { SkippedFile } from "../findings/report.ts";
import { endOfChange } from "./change-end.ts";
import { CHUNK_CHARACTERS, type Chunk, chunkDiffs } from "./chunks.ts";
import type { PullRequest } from "./github.ts";
import { isOwnFile, isUnder } from "./own-files.ts";
import { dirtySubmodules, isIgnored, setAside } from "./skipped.ts";
import { resolveTarget } from "./target.ts";

/** A change, ready to be reviewed. */
export interface ReviewScope {
  root: string;
  description: string;
  /** Reviews of one subject follow on from each other. */
  subject: string;
  /** What the change is limited to, if anything. */
  paths: string[];
  isLeftOut(file: string): boolean;
  from: TreeSource;
  to: TreeSource;
  /** The commit at which the change ends, unless it ends in uncommitted work. */
  commit?: string;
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
  /** When the diff holds only the latest edits: the files of the whole change. */
  reviewedBefore?: string[];
  /** Why the change may hold more than the user meant. */
  warning?: string;
}

type Outline = Omit<ReviewScope, "files" | "skipped" | "chunks">;

const MAX_CHUNKS = 40;
const SMALL_DIFF_CHARACTERS = 10_000;
const CONTEXT_LINES = 8;

export interface ScopeOptions {
  cwd: string;
  /** Must last as long as the scope is used. */
  scratch: string;
  signal: AbortSignal;
  isStaged?: boolean;
  /** Says of an absolute path that it is no part of the change. */
  isExcluded?(path: string): boolean;
}

/** The change that the words of a command name. */
export async function scopeOfTarget(words: string[], options: ScopeOptions): Promise<ReviewScope> {
  const { cwd, signal, isStaged } = options;
  const root = await repositoryRoot(cwd).catch((cause: unknown) => {
    throw new Error(
      `A change can be found only in a git working tree, and ${cwd} is not usable as one: ${messageOf(cause)}.`,
      { cause },
    );
  });
  const {
    from,
    to,
    paths = [],
    subject = "work",
    ...told
  } = await resolveTarget({ root, cwd, signal }, words, isStaged);
  const isLeftOut = (file: string): boolean => isOwnFile(file) || options.isExcluded?.(join(root, file)) === true;
  const end = await endOfChange(root, to, { ...options, isLeftOut });
  const covers = (file: string): boolean => paths.length === 0 || paths.some((path) => isUnder(path, file));
  const canAnalyse = end.directory === root && (await resolveCommit(root, from));
  const outline = {
    ...told,
    root,
    paths,
    subject: JSON.stringify([subject, paths.toSorted()]),
    directory: end.directory,
    commit: to,
    from: { root, tree: from },
    to: end.tree,
    isLeftOut,
    intent: told.pull && `${told.pull.title}\n\n${told.pull.body}`,
    analysis: canAnalyse ? { base: from, covers } : undefined,
  };
  const scope = await withDiff(outline, signal);
  return to || isStaged ? scope : { ...scope, skipped: [...scope.skipped, ...(await unseenWork(scope, covers))] };
}

/** Work in the scope that no diff shows. */
async function unseenWork(scope: ReviewScope, covers: (file: string) => boolean): Promise<SkippedFile[]> {
  const { root, paths } = scope;
  const isListed = (folder: string): boolean => scope.skipped.some((file) => file.path === folder);
  const isWanted = (folder: string): boolean => covers(folder) || paths.some((path) => isUnder(folder, path));
  const folders = (await dirtySubmodules(root)).filter((folder) => !isListed(folder) && isWanted(folder));
  const skipped = folders.map((folder): SkippedFile => ({ path: folder, reason: "submodule" }));
  for (const path of paths) if (await isIgnored(root, path)) skipped.push({ path, reason: "ignored" });
  return skipped;
}

/** Everything between another package's baseline and the working tree. */
export async function scopeSinceBaseline(
  { baseline, dirtyAtStart, intent, exclude = [], signal }: ReviewRequest,
  scratch: string,
): Promise<ReviewScope> {
  const { root, head } = baseline;
  const outline = {
    root,
    description: "the change since the baseline",
    subject: baseline.objectDirectory + baseline.tree,
    paths: [],
    directory: root,
    from: baseline,
    to: await captureTree(root, join(scratch, "objects"), { signal, skipHuge: true }),
    isLeftOut: (file: string) => isOwnFile(file) || exclude.some((path) => isUnder(path.replace(/\/$/, ""), file)),
    intent,
    dirtyAtStart,
  };
  const scope = await withDiff(outline, signal);
  // The analysis starts from a commit, so it also sees the work that was already there.
  const covers = (file: string): boolean =>
    !dirtyAtStart.includes(file) || scope.files.some(({ path }) => path === file);
  return { ...scope, analysis: head ? { base: head, covers } : undefined };
}

/** What has been edited in `scope` since it stood at `reviewed`. Undefined where that is no less than the whole. */
export async function scopeSince(
  scope: ReviewScope,
  reviewed: TreeSource,
  signal: AbortSignal,
): Promise<ReviewScope | undefined> {
  const outline = { ...scope, from: reviewed, description: `the latest edits to ${scope.description}` };
  const { files } = await readDiff(outline, signal);
  if (sizeOf(files) > sizeOf(scope.files) + SMALL_DIFF_CHARACTERS) return undefined;
  return { ...outline, files, chunks: chunkDiffs(files), reviewedBefore: scope.files.map(({ path }) => path) };
}

export function whyEmpty({ description, skipped }: ReviewScope): string {
  if (skipped.length === 0) return `Nothing has changed (${description}).`;
  const named = skipped.slice(0, 20).map(({ path, reason }) => `${path} (${reason})`);
  const rest = skipped.length > named.length ? `, and ${skipped.length - named.length} more` : "";
  return `Only skipped files have changed (${description}): ${named.join(", ")}${rest}.`;
}

async function readDiff(outline: Outline, signal: AbortSignal): Promise<Pick<ReviewScope, "files" | "skipped">> {
  const { from, to, paths, isLeftOut } = outline;
  const diffs = await diffTrees(from, to, { paths, signal, renames: true, context: CONTEXT_LINES });
  // Moving a source file among our own must not hide that it has gone.
  const wanted = diffs.filter(({ path, renamedFrom = path }) => !isLeftOut(path) || !isLeftOut(renamedFrom));
  return setAside(wanted, outline);
}

function sizeOf(files: FileDiff[]): number {
  return files.reduce((sum, { hunks }) => sum + hunks.length, 0);
}

async function withDiff(outline: Outline, signal: AbortSignal): Promise<ReviewScope> {
  const { files, skipped } = await readDiff(outline, signal);
  const size = sizeOf(files);
  if (size > MAX_CHUNKS * CHUNK_CHARACTERS) {
    const largest = files.reduce((a, b) => (b.hunks.length > a.hunks.length ? b : a));
    const megabytes = (characters: number): string => `${(characters / 1e6).toFixed(1)} MB`;
    throw new Error(
      `The diff is ${megabytes(size)} in ${countOf(files.length, "file")}, and the limit is ${megabytes(MAX_CHUNKS * CHUNK_CHARACTERS)}. The largest is ${largest.path}. Name a path or a shorter range, or mark data files linguist-generated in .gitattributes.`,
    );
  }
  return { ...outline, files, skipped, chunks: chunkDiffs(files) };
}
