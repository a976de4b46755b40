import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lazy } from "pi-workbench-core/entry";
import { countOf, oneLine } from "pi-workbench-core/host/text";
import { describeField, type Field, type Git, gitIn, settle, shortId, showName, showPath } from "./field.ts";
import { type DefaultBranch, findDefaultBranch, readBranches } from "./fields/default-branch.ts";
import { type Location, readLocation } from "./fields/location.ts";
import { readOperations } from "./fields/operations.ts";
import { readRemotes } from "./fields/remotes.ts";
import { describeDirty, describeHead, type Head, readHead, readStatus } from "./fields/status.ts";

const loadWorktrees = lazy(() => import("./fields/worktrees.ts"));

const DEADLINE_MS = 3000;
// HEAD is read on its own only when status is this late, which saves two processes on nearly every prompt.
const SLOW_STATUS_MS = 1000;

/** One line on where the project stands, within three seconds. Undefined where git finds no working tree. */
export async function iterLine(cwd: string, cancel?: AbortSignal): Promise<string | undefined> {
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  const signal = cancel ? AbortSignal.any([deadline, cancel]) : deadline;
  const expired = new Promise<Field<never>>((resolve) => {
    signal.addEventListener("abort", () => resolve({ known: false, error: "git took more than 3 s" }));
  });
  // The prompt does not wait for a stuck git to die.
  const inTime = <T>(work: Promise<T>): Promise<Field<T>> => Promise.race([settle(work), expired]);
  const git = gitIn(cwd, { signal });

  const pendingLocation = readLocation(git, cwd);
  const pendingStatus = readStatus(git, pendingLocation);
  const pendingRemotes = readRemotes(git);
  const earlyStatus = Promise.race([settle(pendingStatus), sleep(SLOW_STATUS_MS, undefined, { ref: false })]);
  const pendingHead = earlyStatus.then((status) => (status?.known ? status.value.head : readHead(git)));
  const pendingBase = Promise.all([readBranches(git), pendingRemotes, pendingHead]).then(([branches, remotes, head]) =>
    findDefaultBranch(
      git,
      branches,
      remotes.map(({ name }) => name),
      head.commit,
    ),
  );
  const [location, status, head, remotes, base, operations, version, worktrees] = await Promise.all([
    inTime(pendingLocation),
    inTime(pendingStatus),
    inTime(pendingHead),
    inTime(pendingRemotes),
    inTime(pendingBase),
    inTime(pendingLocation.then(({ gitDirectory }) => readOperations(git, gitDirectory))),
    inTime(pendingLocation.then(({ root }) => readVersion(git, root))),
    inTime(pendingLocation.then((found) => worktreesInBrief(git, found))),
  ]);
  if (!location.known || location.value.kind !== "working-tree") return undefined;

  const knownBase = base.known ? base.value : undefined;
  const parts = [
    part("branch", head, (known) => describeBranch(known, knownBase)),
    part("git operation:", operations, (phrases) => phrases.join(", ")),
    part("uncommitted files:", status, describeDirty),
    part("default branch", base, (known) => (known ? describeDefault(known) : "")),
    part("remote", remotes, ([first]) => first?.address ?? ""),
    location.value.shallow && "shallow clone, so counts of commits may be off",
    version.known && `version ${oneLine(version.value, 60)}`,
    part("worktrees:", worktrees, String),
    "git state as of this prompt; sent again only when it changes",
  ];
  return `[iter] ${parts.filter(Boolean).join(" | ")}`;
}

/** A part with nothing to say is left out. One that git could not tell is not. */
function part<T>(label: string, field: Field<T>, describe: (value: T) => string): string {
  const text = describeField(field, describe);
  return text && `${label} ${text}`;
}

function describeBranch(head: Head, base: DefaultBranch | undefined): string {
  const { branch, commit, upstream, distance } = head;
  const clauses = [branch && commit ? `${showName(branch)} (${shortId(commit)})` : describeHead(head)];
  const isDefault = branch !== undefined && branch === base?.local?.name;
  if (base?.nearest && !isDefault && base.nearest.name !== upstream) {
    clauses.push(`${countOf(base.nearest.ahead, "commit")} ahead of ${showName(base.nearest.name)}`);
  }
  // The default branch's part would say the same.
  const isRepeated = isDefault && upstream === base?.remote.name;
  if (upstream && distance && !isRepeated) {
    clauses.push(`${distance.ahead} ahead of and ${distance.behind} behind ${showName(upstream)}`);
  }
  return clauses.join(", ");
}

function describeDefault({ local, remote }: DefaultBranch): string {
  const { name, commit } = local ?? remote;
  const position = `${showName(name)} (${shortId(commit)})`;
  return local ? `${position}, ${local.ahead} ahead of and ${local.behind} behind ${showName(remote.name)}` : position;
}

/** The version in the root `package.json`, or else the nearest tag. Rejects when there is neither. */
async function readVersion(git: Git, root: string): Promise<string> {
  try {
    const { version } = JSON.parse(new TextDecoder().decode(readFileSync(join(root, "package.json"))));
    if (typeof version === "string") return version;
  } catch {
    // Most projects have no such file.
  }
  // Never `--dirty`, which rewrites the index.
  return (await git.output("describe", "--tags")).trim();
}

/** Empty when this is the only one. */
async function worktreesInBrief(git: Git, location: Location): Promise<string> {
  if (!location.linked && !existsSync(join(location.gitDirectory, "worktrees"))) return "";
  const [primary, ...others] = await (await loadWorktrees()).readWorktrees(git, location);
  if (!primary || others.length === 0) return "";
  const role = location.linked ? `linked to ${showPath(primary.path)}` : "the primary";
  return `${others.length + 1}, and this one is ${role}`;
}
