import { join } from "node:path";
import { captureTree, dirtyPaths, exportCommit, resolveCommit, type TreeSource } from "pi-workbench-core/git";
import { captureIndex } from "./staged.ts";

interface EndOptions {
  scratch: string;
  signal: AbortSignal;
  isStaged?: boolean;
  isLeftOut(file: string): boolean;
}

/** The tree at which a change ends, and a folder that holds its files. With no `commit`, that is the present work. */
export async function endOfChange(
  root: string,
  commit: string | undefined,
  { scratch, signal, isStaged, isLeftOut }: EndOptions,
): Promise<{ tree: TreeSource; directory: string }> {
  if (isStaged) return captureIndex(root, { scratch, signal });
  if (!commit) {
    const tree = await captureTree(root, join(scratch, "objects"), { content: "as-committed", signal });
    return { tree, directory: root };
  }
  const isCheckedOut = commit === (await resolveCommit(root, "HEAD")) && (await dirtyPaths(root)).every(isLeftOut);
  const directory = isCheckedOut ? root : join(scratch, "code");
  if (!isCheckedOut) await exportCommit(root, commit, directory, { signal });
  return { tree: { root, tree: commit }, directory };
}
