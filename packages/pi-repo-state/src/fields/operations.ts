import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Git, shortId, showName } from "../field.ts";

type Marker = (name: string) => Promise<string>;

/** What git is in the middle of, each as a phrase. Status does not say, so this reads the markers in the git directory. */
export async function readOperations(git: Git, gitDirectory: string): Promise<string[]> {
  const present = new Set(await readdir(gitDirectory));
  const marker: Marker = (name) =>
    readFile(join(gitDirectory, name), "utf8").then(
      (text) => text.split("\n", 1)[0] ?? "",
      () => "",
    );
  const found: string[] = [];
  if (present.has("rebase-merge")) found.push(await describeRebase(marker, "rebase-merge", "msgnum", "end"));
  if (present.has("rebase-apply")) found.push(await describeRebase(marker, "rebase-apply", "next", "last"));
  if (present.has("MERGE_HEAD")) found.push(`MERGE in progress (${shortId(await marker("MERGE_HEAD"))})`);

  // Between the commits of a series only the sequencer's list is left.
  const [nextCommand, nextCommit = ""] = present.has("sequencer") ? (await marker("sequencer/todo")).split(" ") : [];
  for (const [name, file, command] of [
    ["CHERRY-PICK", "CHERRY_PICK_HEAD", "pick"],
    ["REVERT", "REVERT_HEAD", "revert"],
  ] as const) {
    // These two are refs, and so no files in a repository that keeps its refs in a reftable.
    const commit = present.has("reftable")
      ? await git("rev-parse", "--revs-only", file)
      : present.has(file) && (await marker(file));
    if (commit || nextCommand === command) found.push(`${name} in progress (${shortId(commit || nextCommit)})`);
  }
  if (present.has("BISECT_LOG"))
    found.push(`BISECT in progress (started from ${showName(await marker("BISECT_START"))})`);
  return found;
}

async function describeRebase(marker: Marker, folder: string, stepFile: string, totalFile: string): Promise<string> {
  const [headName = "", onto = "", step, total] = await Promise.all(
    ["head-name", "onto", stepFile, totalFile].map((name) => marker(`${folder}/${name}`)),
  );
  const progress = step && total ? `step ${showName(step)}/${showName(total)}` : "not started";
  // `git am` shares its folder with the older kind of rebase, but rebases no branch.
  if (!headName) return `AM in progress (${progress})`;
  return `REBASE in progress (${showName(headName.replace(/^refs\/heads\//, ""))} onto ${shortId(onto)}, ${progress})`;
}
