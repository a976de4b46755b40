import { messageOf } from "pi-workbench-core/host/text";
import type { Git } from "../field.ts";

const RECENT_COMMITS = 5;
const PLAIN_LOG = ["--no-show-signature", "--encoding=UTF-8", "-z"];

/** `<id> <subject>`, the newest first. None on an unborn branch. */
export async function readRecentCommits(git: Git): Promise<string[]> {
  try {
    return records(await git("log", `-${RECENT_COMMITS}`, ...PLAIN_LOG, "--format=%h %s"));
  } catch (error) {
    // Only the message tells an unborn branch from a damaged one.
    if (messageOf(error).includes("does not have any commits yet")) return [];
    throw error;
  }
}

/** `stash@{N} <message>`, the newest first. */
export async function readStashes(git: Git): Promise<string[]> {
  const output = await git(
    "log",
    "--walk-reflogs",
    ...PLAIN_LOG,
    "--format=%gs",
    "--ignore-missing",
    "refs/stash",
    "--",
  );
  return records(output).map((message, index) => `stash@{${index}} ${message}`);
}

function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
