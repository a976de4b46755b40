import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { GitError } from "pi-workbench-core/git/run";
import { describeField, type Field, type Git, gitIn, settle, showPath } from "./field.ts";
import { describeDiff, readDiff } from "./fields/diff.ts";
import { describeHistory, describeStashes, readHistory, readStashes } from "./fields/history.ts";
import { describeLocation, type Location, readLocation, readSuperproject } from "./fields/location.ts";
import { readOperations } from "./fields/operations.ts";
import { describeRemotes, readRemotes } from "./fields/remotes.ts";
import { describeDirty, describeHead, readHead, readStatus, type Status } from "./fields/status.ts";
import { describeSubmodules, readSubmodules } from "./fields/submodules.ts";
import { describeUpstream } from "./fields/upstream.ts";
import { describeWorktrees, readWorktrees } from "./fields/worktrees.ts";

export type Depth = "quick" | "full";

interface Repository {
  git: Git;
  location: Location;
  status: Promise<Field<Status>>;
}

/** One line of the snapshot, or nothing where it does not apply. It never rejects. */
type Line = (repository: Repository) => Promise<string | undefined>;

const TIMEOUT_MS = 30_000;

const QUICK_LINES: Line[] = [repoLine, branchLine, dirtyLine];
const FULL_LINES: Line[] = [
  ...QUICK_LINES,
  diffLine,
  ({ git }) => line("recent", readHistory(git), describeHistory),
  ({ git }) => line("remote", readRemotes(git), describeRemotes),
  ({ git, location }) => line("worktrees", readWorktrees(git, location), describeWorktrees),
  ({ git }) => line("stashes", readStashes(git), describeStashes),
  submodulesLine,
];

/** The text of `repo_state`. Throws when git cannot say whether this is a repository at all. */
export async function takeSnapshot(cwd: string, depth: Depth, signal?: AbortSignal): Promise<string> {
  const git = gitIn(cwd, { signal, timeoutMs: TIMEOUT_MS });
  const pendingLocation = readLocation(git, cwd);
  // Status is by far the slowest, so the others run in its shadow.
  const status = settle(readStatus(git, pendingLocation));
  const location = await settle(pendingLocation);
  if (!location.known) {
    await status;
    if (location.error instanceof GitError && location.error.failure === "not-a-repository") return noRepository(cwd);
    throw location.error;
  }
  const repository = { git, location: location.value, status };
  const lines = await Promise.all((depth === "full" ? FULL_LINES : QUICK_LINES).map((read) => read(repository)));
  signal?.throwIfAborted();
  return lines.filter(Boolean).join("\n");
}

function noRepository(cwd: string): string {
  const passedOver = foldersUpFrom(realpathSync(cwd))
    .map((folder) => join(folder, ".git"))
    .find(existsSync);
  if (!passedOver) return "not a git repository";
  const causes = "damaged, unreadable, or beyond GIT_CEILING_DIRECTORIES or a mount point";
  return `not a git repository, says git, which passed over ${showPath(passedOver)}: that is ${causes}`;
}

async function line<T>(label: string, work: Promise<T>, describe: (value: T) => string): Promise<string> {
  return `${label}: ${describeField(await settle(work), describe)}`;
}

async function repoLine({ git, location }: Repository): Promise<string> {
  return `repo: ${describeLocation(location, await settle(readSuperproject(git)))}`;
}

async function branchLine(repository: Repository): Promise<string> {
  const [position, operations] = await Promise.all([
    describePosition(repository),
    settle(readOperations(repository.git, repository.location.gitDirectory)),
  ]);
  const underWay = operations.known ? operations.value : [`operation ${describeField(operations, String)}`];
  return `branch: ${[position, ...underWay].join(" — ")}`;
}

async function describePosition({ git, location, status }: Repository): Promise<string> {
  const field = await status;
  if (!field.known) {
    const head = describeField(await settle(readHead(git)), describeHead);
    return location.kind === "bare" ? head : `${head} — upstream unknown`;
  }
  const { head } = field.value;
  return [describeHead(head), await describeUpstream(git, head)].filter(Boolean).join(" — ");
}

async function dirtyLine({ location, status }: Repository): Promise<string> {
  const field = await status;
  return `dirty: ${location.kind === "working-tree" ? describeField(field, describeDirty) : "no working tree here"}`;
}

async function diffLine({ git, location, status }: Repository): Promise<string | undefined> {
  if (location.kind !== "working-tree") return undefined;
  const field = await status;
  if (!field.known) return "diff: unknown (git status failed)";
  return line("diff", readDiff(git, field.value), (files) => describeDiff(files, field.value));
}

async function submodulesLine({ git, location, status }: Repository): Promise<string | undefined> {
  if (location.kind !== "working-tree") return undefined;
  const field = await status;
  if (!field.known) return "submodules: unknown (git status failed)";
  const found = await settle(readSubmodules(git, location.root, field.value));
  if (found.known && found.value.length === 0) return undefined;
  return `submodules: ${describeField(found, (submodules) => describeSubmodules(submodules, field.value))}`;
}
