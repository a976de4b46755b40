import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Git, shortId, showName } from "../field.ts";

/** The first line of a file in the git directory. Empty when there is no such file. */
type Marker = (name: string) => string;

/** What git is in the middle of, each as a phrase. Status does not say, so this reads the markers in the git directory. */
export async function readOperations(git: Git, gitDirectory: string): Promise<string[]> {
  const present = new Set(readdirSync(gitDirectory));
  const marker: Marker = (name) => firstLineOf(join(gitDirectory, name));
  const found: string[] = [];
  if (present.has("rebase-merge")) found.push(describeRebase(marker, "rebase-merge", "msgnum", "end"));
  if (present.has("rebase-apply")) found.push(describeRebase(marker, "rebase-apply", "next", "last"));
  if (present.has("MERGE_HEAD")) found.push(`MERGE in progress (${shortId(marker("MERGE_HEAD"))})`);

  // Between the commits of a series only the sequencer's list is left.
  const [nextCommand, nextCommit = ""] = present.has("sequencer") ? marker("sequencer/todo").split(" ") : [];
  for (const [name, file, command] of [
    ["CHERRY-PICK", "CHERRY_PICK_HEAD", "pick"],
    ["REVERT", "REVERT_HEAD", "revert"],
  ] as const) {
    // These two are refs, and so no files in a repository that keeps its refs in a reftable.
    const commit = present.has("reftable")
      ? await git.output("rev-parse", "--revs-only", file)
      : present.has(file) && marker(file);
    if (commit || nextCommand === command) found.push(`${name} in progress (${shortId(commit || nextCommit)})`);
  }
  if (present.has("BISECT_LOG")) found.push(`BISECT in progress (started from ${showName(marker("BISECT_START"))})`);
  return found;
}

function firstLineOf(file: string): string {
  // Unlike `existsSync`, this throws on a folder that may not be read.
  if (!statSync(file, { throwIfNoEntry: false })) return "";
  return readFileSync(file, "utf8").split("\n", 1)[0] ?? "";
}

function describeRebase(marker: Marker, folder: string, stepFile: string, totalFile: string): string {
  const headName = marker(`${folder}/head-name`);
  const onto = marker(`${folder}/onto`);
  const step = marker(`${folder}/${stepFile}`);
  const total = marker(`${folder}/${totalFile}`);
  const progress = step && total ? `step ${showName(step)}/${showName(total)}` : "not started";
  // `git am` shares its folder with the older kind of rebase, but rebases no branch.
  if (!headName) return `AM in progress (${progress})`;
  return `REBASE in progress (${showName(headName.replace(/^refs\/heads\//, ""))} onto ${shortId(onto)}, ${progress})`;
}
