import { oneLine } from "pi-workbench-core/host/text";
import { type Git, listSome } from "../field.ts";
import { readHead } from "./status.ts";

const RECENT_COMMITS = 5;
const LISTED_STASHES = 3;
const SUBJECT_LENGTH = 80;
const PLAIN_LOG = ["log", "--no-show-signature", "--encoding=UTF-8", "-z"];

export type History =
  /** Each is `<id> <subject>`, the newest first. */
  { kind: "commits"; commits: string[] } | { kind: "unborn"; hasOtherRefs: boolean };

export async function readHistory(git: Git): Promise<History> {
  try {
    const output = await git.output(...PLAIN_LOG, `-${RECENT_COMMITS}`, "--format=%h %s");
    return { kind: "commits", commits: records(output) };
  } catch (error) {
    if ((await readHead(git)).commit) throw error;
    return { kind: "unborn", hasOtherRefs: await hasRef(git) };
  }
}

export function describeHistory(history: History): string {
  if (history.kind === "commits") return history.commits.map((commit) => oneLine(commit, SUBJECT_LENGTH)).join(" | ");
  return history.hasOtherRefs ? "nothing on this branch yet; other branches or tags have commits" : "no commits yet";
}

/** `stash@{N} <message>`, the newest first. */
export async function readStashes(git: Git): Promise<string[]> {
  // Asked on its own, because the log of a damaged stash is as empty as that of none.
  if (!(await hasRef(git, "refs/stash"))) return [];
  const messages = records(await git.output(...PLAIN_LOG, "--walk-reflogs", "--format=%gs", "refs/stash", "--"));
  if (messages.length === 0) throw new Error("refs/stash exists, but the list of stashes is lost or unreadable");
  return messages.map((message, index) => `stash@{${index}} ${message}`);
}

export function describeStashes(stashes: string[]): string {
  const each = stashes.map((stash) => oneLine(stash, SUBJECT_LENGTH));
  return stashes.length > 0 ? `${stashes.length} — ${listSome(each, LISTED_STASHES, " | ")}` : "none";
}

/** Rejects where the only match is damaged. */
async function hasRef(git: Git, ...patterns: string[]): Promise<boolean> {
  const { output, warnings } = await git.outputAndWarnings("for-each-ref", "--count=1", ...patterns);
  if (!output && warnings.length > 0) throw new Error(warnings[0]);
  return output !== "";
}

function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
