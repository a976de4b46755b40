import { mkdir, rm } from "node:fs/promises";
import { PRIVATE_INDEX } from "./capture.ts";
import { type GitOptions, gitOutput } from "./run.ts";

/**
 * Writes the files of a commit into a new folder, for reading, and leaves the repository alone.
 * Links become plain files, so that someone else's commit cannot point a reader at the user's own files.
 */
export async function exportCommit(
  root: string,
  commit: string,
  directory: string,
  { signal }: Pick<GitOptions, "signal"> = {},
): Promise<void> {
  const index = `${directory}.index`;
  const options = { signal, env: { GIT_INDEX_FILE: index, GIT_LFS_SKIP_SMUDGE: "1" } };
  const settings = [...PRIVATE_INDEX, "-c", "core.symlinks=false"];
  await mkdir(directory, { recursive: true });
  try {
    await gitOutput(root, [...settings, "read-tree", commit], options);
    await gitOutput(root, [...settings, "checkout-index", "--all", "--force", `--prefix=${directory}/`], options);
  } finally {
    await rm(index, { force: true });
  }
}
