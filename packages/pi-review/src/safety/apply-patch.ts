import { chmod, lstat, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gitOutput, runGit } from "pi-workbench-core/git";
import { oneLine } from "pi-workbench-core/host/text";
import { succeeded } from "pi-workbench-core/process";
import { APPLY } from "../store/files.ts";

const NO_CONVERSION = "* -text -eol -filter -ident -working-tree-encoding\n";
const EXECUTABLE = 0o100;

interface Patch {
  path: string;
  isReversed: boolean;
  files: string[];
}

/** Applies a patch of exact bytes to the working tree, whole or not at all, and keeps the permissions of its files. */
export async function applyPatch(root: string, { path, isReversed, files }: Patch, scratch: string): Promise<void> {
  const modes = await modesOf(root, files);
  const env = await withoutAttributes(root, scratch);
  const args = isReversed ? [...APPLY, "--reverse", path] : [...APPLY, path];
  const { outcome, stderr } = await runGit(root, args, { env });
  if (!succeeded(outcome)) {
    const cause = oneLine(stderr.trim().replaceAll("\n", "; "), 300);
    throw new Error(`Nothing was changed, as those lines have been edited since (${cause}). The patch is ${path}.`);
  }
  // Git writes each file anew, and would leave a private one readable by all.
  for (const [file, mode] of await modesOf(root, files)) {
    const earlier = modes.get(file) ?? mode;
    const isModeInPatch = ((earlier ^ mode) & EXECUTABLE) !== 0;
    if (earlier !== mode && !isModeInPatch) await chmod(file, earlier);
  }
}

/** An empty repository over the same tree, whose own attributes outrank those that would convert a file. */
async function withoutAttributes(root: string, scratch: string): Promise<NodeJS.ProcessEnv> {
  const folder = join(scratch, "apply.git");
  // A binary patch names its file by an object id.
  const format = (await gitOutput(root, ["rev-parse", "--show-object-format"])).trim();
  const env = { GIT_DIR: folder, GIT_WORK_TREE: root, GIT_COMMON_DIR: undefined, GIT_OBJECT_DIRECTORY: undefined };
  await gitOutput(root, ["init", "--quiet", "--template=", `--object-format=${format}`], { env });
  await mkdir(join(folder, "info"), { recursive: true });
  await writeFile(join(folder, "info", "attributes"), NO_CONVERSION);
  return env;
}

async function modesOf(root: string, files: string[]): Promise<Map<string, number>> {
  const modes = new Map<string, number>();
  for (const path of files.map((file) => join(root, file))) {
    const stats = await lstat(path).catch(() => undefined);
    if (stats?.isFile()) modes.set(path, stats.mode & 0o7777);
  }
  return modes;
}
