import { copyFile, mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { gitOutput, PRIVATE_INDEX, type TreeSource } from "pi-workbench-core/git";

/** The index as a tree, and a folder that holds its files. It works on a copy, since `write-tree` rewrites an index. */
export async function captureIndex(
  root: string,
  { scratch, signal }: { scratch: string; signal: AbortSignal },
): Promise<{ tree: TreeSource; directory: string }> {
  if (await gitOutput(root, ["ls-files", "--unmerged"], { signal })) {
    throw new Error(
      "The index holds conflicts, so what is staged is not settled. Resolve them, or leave out --staged.",
    );
  }
  const objectDirectory = join(scratch, "objects");
  const copy = { GIT_INDEX_FILE: join(scratch, "index") };
  await mkdir(objectDirectory, { recursive: true });
  const index = resolve(root, (await gitOutput(root, ["rev-parse", "--git-path", "index"])).trim());
  await copyFile(index, copy.GIT_INDEX_FILE).catch((error: NodeJS.ErrnoException) => {
    // A new repository has no index yet.
    if (error.code !== "ENOENT") throw error;
  });

  const hasUnstagedWork = (await gitOutput(root, ["diff", "--numstat"], { signal })) !== "";
  const directory = hasUnstagedWork ? join(scratch, "code") : root;
  if (hasUnstagedWork) {
    const checkOut = ["-c", "core.symlinks=false", "checkout-index", "--all", `--prefix=${directory}/`];
    await gitOutput(root, [...PRIVATE_INDEX, ...checkOut], { signal, env: { ...copy, GIT_LFS_SKIP_SMUDGE: "1" } });
  }
  const env = { ...copy, GIT_OBJECT_DIRECTORY: objectDirectory };
  const tree = await gitOutput(root, [...PRIVATE_INDEX, "write-tree", "--missing-ok"], { signal, env });
  return { tree: { root, tree: tree.trim(), objectDirectory }, directory };
}
