import { GitError, gitOutput } from "pi-workbench-core/git/run";
import * as describe from "./describe.ts";
import { describeField, type Field, type Git, settle } from "./field.ts";
import { readDiff } from "./fields/diff.ts";
import { readRecentCommits, readStashes } from "./fields/history.ts";
import { type Location, readLocation, readSuperproject } from "./fields/location.ts";
import { readOperations } from "./fields/operations.ts";
import { readRemotes } from "./fields/remotes.ts";
import { readHead, readStatus, readTrackingBranches, type Status } from "./fields/status.ts";
import { readSubmodules } from "./fields/submodules.ts";
import { readWorktrees } from "./fields/worktrees.ts";

export type Depth = "quick" | "full";

const TIMEOUT_MS = 30_000;

/** The text of `repo_state`. Throws when git cannot say whether this is a repository at all. */
export async function takeSnapshot(cwd: string, depth: Depth, signal?: AbortSignal): Promise<string> {
  const git: Git = (...args) => gitOutput(cwd, args, { signal, timeoutMs: TIMEOUT_MS });
  // Status is by far the slowest, so it starts first and the others run in its shadow.
  const status = settle(readStatus(git));
  const located = await settle(readLocation(git, cwd));
  if (!located.known) {
    await status;
    if (located.error instanceof GitError && located.error.failure === "not-a-repository")
      return "not a git repository";
    throw located.error;
  }
  const location = located.value;
  const lines = await Promise.all([
    repoLine(git, location),
    branchLine(git, location, status),
    dirtyLine(location, status),
    ...(depth === "full" ? detailLines(git, location, status) : []),
  ]);
  signal?.throwIfAborted();
  return lines.filter(Boolean).join("\n");
}

async function line<T>(label: string, work: Promise<T>, text: (value: T) => string): Promise<string> {
  return `${label}: ${describeField(await settle(work), text)}`;
}

async function repoLine(git: Git, location: Location): Promise<string> {
  return `repo: ${describe.describeLocation(location, await readSuperproject(git).catch(() => ""))}`;
}

async function branchLine(git: Git, location: Location, pending: Promise<Field<Status>>): Promise<string> {
  const [status, operations, tracking] = await Promise.all([
    pending,
    settle(readOperations(git, location.gitDirectory)),
    // Git fails when there are none.
    readTrackingBranches(git).catch(() => []),
  ]);
  const head = status.known
    ? [describe.describeHead(status.value.head), describe.describeUpstream(status.value.head, tracking)]
    : [
        describeField(await settle(readHead(git)), describe.describeHead),
        location.kind !== "bare" && "upstream unknown",
      ];
  const underWay = operations.known ? operations.value : [`operation ${describeField(operations, String)}`];
  return `branch: ${[...head, ...underWay].filter(Boolean).join(" — ")}`;
}

async function dirtyLine(location: Location, pending: Promise<Field<Status>>): Promise<string> {
  const status = await pending;
  return `dirty: ${location.kind === "working-tree" ? describeField(status, describe.describeDirty) : "no working tree here"}`;
}

function detailLines(git: Git, location: Location, status: Promise<Field<Status>>): (Promise<string> | undefined)[] {
  const afterStatus = async <T>(read: (status: Status) => Promise<T>): Promise<T> => {
    const field = await status;
    if (!field.known) throw new Error("git status failed");
    return read(field.value);
  };
  const submoduleLine = async (): Promise<string> => {
    const found = await settle(afterStatus((known) => readSubmodules(git, location.root, known)));
    return found.known && found.value.length === 0
      ? ""
      : `submodules: ${describeField(found, describe.describeSubmodules)}`;
  };
  const hasTree = location.kind === "working-tree";
  return [
    hasTree
      ? line(
          "diff",
          afterStatus((known) => readDiff(git, known)),
          describe.describeDiff,
        )
      : undefined,
    line("recent", readRecentCommits(git), describe.describeCommits),
    line("remote", readRemotes(git), describe.describeRemotes),
    line("worktrees", readWorktrees(git), describe.describeWorktrees),
    line("stashes", readStashes(git), describe.describeStashes),
    hasTree ? submoduleLine() : undefined,
  ];
}
