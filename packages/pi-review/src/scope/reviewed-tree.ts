// A reviewed change is remembered as a patch. Laid on today's base it gives a tree to compare with, after a rebase too.
import { mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { gitOutput, PRIVATE_INDEX, patchBetween, runGit, type TreeSource } from "pi-workbench-core/git";
import { succeeded } from "pi-workbench-core/process";
import type { ReviewScope } from "./scope.ts";

// Bounds the command line.
const FILES_AT_ONCE = 100;

/** The change to the files that reviewers are given. */
export async function patchOf({ from, to, files }: ReviewScope): Promise<Buffer> {
  const parts: Buffer[] = [];
  for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
    const paths = files
      .slice(start, start + FILES_AT_ONCE)
      .flatMap(({ path, renamedFrom }) => [path, renamedFrom ?? path]);
    parts.push(await patchBetween(from, to, { paths, renames: true }));
  }
  return Buffer.concat(parts);
}

/** `base` with the patch in the file `patch`, or undefined where that no longer applies. The repository is not written. */
export async function treeWithPatch(base: TreeSource, patch: string, scratch: string): Promise<TreeSource | undefined> {
  const { root } = base;
  const objectDirectory = join(scratch, "reviewed");
  const own = resolve(root, (await gitOutput(root, ["rev-parse", "--git-path", "objects"])).trim());
  // In a file, not a variable: the tree is partly made of the base's objects, and whoever reads it must find them.
  await mkdir(join(objectDirectory, "info"), { recursive: true });
  await writeFile(join(objectDirectory, "info", "alternates"), `${own}\n${base.objectDirectory ?? own}\n`);
  const env = { GIT_OBJECT_DIRECTORY: objectDirectory, GIT_INDEX_FILE: join(objectDirectory, "index") };

  await gitOutput(root, [...PRIVATE_INDEX, "read-tree", base.tree], { env });
  const apply = ["-c", "apply.ignoreWhitespace=no", "apply", "--cached", "--whitespace=nowarn", patch];
  if (!succeeded((await runGit(root, [...PRIVATE_INDEX, ...apply], { env })).outcome)) return undefined;
  const tree = await gitOutput(root, [...PRIVATE_INDEX, "write-tree", "--missing-ok"], { env });
  return { root, tree: tree.trim(), objectDirectory };
}
