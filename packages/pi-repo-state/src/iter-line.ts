import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lazy } from "pi-workbench-core/entry";
import { gitOutput } from "pi-workbench-core/git/run";
import { oneLine } from "pi-workbench-core/host/text";
import { type Git, shortId, showName, showPath } from "./field.ts";
import type { DefaultBranch } from "./fields/default-branch.ts";
import { type Location, readLocation } from "./fields/location.ts";
import { readOperations } from "./fields/operations.ts";
import { readRemotes } from "./fields/remotes.ts";
import { type Counts, type Head, readHead, readStatus } from "./fields/status.ts";
import { readVersion } from "./fields/version.ts";
import type { Worktree } from "./fields/worktrees.ts";

// This runs on every prompt, so it loads only what the repository calls for.
const loadDefaultBranch = lazy(() => import("./fields/default-branch.ts"));
const loadWorktrees = lazy(() => import("./fields/worktrees.ts"));

const DEADLINE_MS = 3000;
// HEAD is read on its own only when status is this late, which saves two processes on nearly every prompt.
const SLOW_STATUS_MS = 1000;

/** One line on where the project stands, within three seconds. Undefined outside a working tree. */
export async function iterLine(cwd: string): Promise<string | undefined> {
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const expired = new Promise<undefined>((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
  // The prompt does not wait for a stuck git to die.
  const inTime = <T>(work: Promise<T>): Promise<T | undefined> => Promise.race([work.catch(() => undefined), expired]);
  const git: Git = (...args) => gitOutput(cwd, args, { signal });

  const pendingStatus = inTime(readStatus(git));
  const location = await inTime(readLocation(git, cwd));
  if (location?.kind !== "working-tree") return undefined;

  const earlyStatus = Promise.race([pendingStatus, sleep(SLOW_STATUS_MS, undefined, { ref: false })]);
  const pendingHead = inTime(earlyStatus.then((status) => status?.head ?? readHead(git)));
  const pendingRemote = inTime(readRemotes(git)).then((remotes) => remotes?.[0]);
  const [status, head, remote, base, version, operations, worktrees] = await Promise.all([
    pendingStatus,
    pendingHead,
    pendingRemote,
    inTime(
      pendingRemote.then(
        async (first) => first && (await loadDefaultBranch()).readDefaultBranch(git, first.name, pendingHead),
      ),
    ),
    inTime(readVersion(git, location.root)),
    inTime(readOperations(git, location.gitDirectory)),
    location.linked || existsSync(join(location.gitDirectory, "worktrees"))
      ? inTime(loadWorktrees().then(({ readWorktrees }) => readWorktrees(git)))
      : undefined,
  ]);
  const parts = [
    remote && `remote ${remote.address}`,
    base && defaultPart(base),
    branchPart(head, base),
    ...(operations ?? []),
    version && `ver ${oneLine(version, 60)}`,
    dirtyPart(status?.counts),
    worktrees && worktreePart(location, worktrees),
  ];
  return `[iter] ${parts.filter(Boolean).join(" | ")}`;
}

function defaultPart({ name, commit, distance }: DefaultBranch): string {
  return `default ${showName(name)} (${shortId(commit)})${distance ? ` ahead${distance.ahead}/b${distance.behind}` : ""}`;
}

function branchPart(head: Head | undefined, base: DefaultBranch | undefined): string {
  if (!head) return "branch ?";
  const position = `branch ${showName(head.branch ?? "detached")} (${head.commit ? shortId(head.commit) : "no commits"})`;
  if (base?.headAhead === undefined || base.name === head.branch) return position;
  return `${position} +${base.headAhead} from ${showName(base.name)}`;
}

function dirtyPart(counts: Counts | undefined): string {
  if (!counts) return "dirty ?/?/?/?";
  const { modified, staged, untracked, deleted, conflicts } = counts;
  return `dirty ${modified}m/${staged}s/${untracked}u/${deleted}d${conflicts > 0 ? ` ${conflicts} CONFLICTS` : ""}`;
}

function worktreePart({ linked }: Location, worktrees: Worktree[]): string | undefined {
  const [primary] = worktrees;
  if (!primary || worktrees.length === 1) return undefined;
  return `worktree ${linked ? `linked (primary ${showPath(primary.path)})` : "primary"}, ${worktrees.length} total`;
}
