import { mkdir, mkdtemp, readlink, rm, writeFile } from "node:fs/promises";
import { devNull } from "node:os";
import { join, resolve } from "node:path";
import type { TreeSnapshot } from "../protocol/index.ts";
import { type GitOptions, gitOutput, runGit } from "./run.ts";
import { decodeName, listWorkingFiles, pathBytes, SYMLINK_MODE, type WorkingFile } from "./working-files.ts";

export interface CaptureOptions extends Pick<GitOptions, "signal"> {
  /**
   * `exact`, the default, keeps the bytes on disk whatever `core.autocrlf` and clean filters say, and so reads every
   * file. `as-committed` keeps what `git add` would, which is what can be compared with a commit.
   */
  content?: "exact" | "as-committed";
  /** Paths to record even if they are ignored, where they exist. */
  include?: readonly string[];
}

export interface Capture {
  snapshot: TreeSnapshot;
  /** Permission bits by path, for the files that were read. */
  permissions: Map<string, number>;
}

// With these on, writing even a private index writes into the repository or runs the user's programs.
export const PRIVATE_INDEX = [
  "core.splitIndex=false",
  "core.fsmonitor=false",
  "core.sparseCheckout=false",
  "core.ignoreCase=false",
  `core.hooksPath=${devNull}`,
].flatMap((setting) => ["-c", setting]);

/**
 * Records the working tree under `root`: tracked and untracked files, but not ignored ones, and of a submodule only its
 * commit. Content that the index lacks goes to `objectDirectory`, which must lie outside the working tree. It is
 * created if need be, and is the caller's to delete.
 */
export async function captureTree(
  root: string,
  objectDirectory: string,
  options?: CaptureOptions,
): Promise<TreeSnapshot> {
  return (await captureWithPermissions(root, objectDirectory, options)).snapshot;
}

export async function captureWithPermissions(
  root: string,
  directory: string,
  { signal, content = "exact", include }: CaptureOptions = {},
): Promise<Capture> {
  const objectDirectory = resolve(directory);
  await mkdir(objectDirectory, { recursive: true, mode: 0o700 });
  const scratch = await mkdtemp(join(objectDirectory, "capture-"));
  try {
    const files = await listWorkingFiles(root, scratch, { signal, include, trustIndex: content === "as-committed" });
    // The repository's store is not even an alternate here: git updates the time of any object that it finds there.
    const apart = { signal, env: { GIT_OBJECT_DIRECTORY: objectDirectory, GIT_INDEX_FILE: join(scratch, "index") } };
    const unread = files.filter((file) => file.id === undefined);
    const ids = await storeContents(root, unread, { scratch, apart, filtered: content === "as-committed" });
    const entries = files.map((file) => `${file.mode} ${file.id ?? ids.get(file)}\t${file.name}\0`);
    const input = Buffer.from(entries.join(""), "latin1");
    await gitOutput(root, [...PRIVATE_INDEX, "update-index", "-z", "--index-info"], { ...apart, input });
    const tree = (await gitOutput(root, [...PRIVATE_INDEX, "write-tree", "--missing-ok"], apart)).trim();
    const head = (await runGit(root, ["rev-parse", "--verify", "--quiet", "HEAD"], { signal })).stdout.trim();
    return {
      snapshot: { root, tree, objectDirectory, ...(head && { head }) },
      permissions: new Map(
        files.flatMap(({ name, permissions }) => (permissions === undefined ? [] : [[decodeName(name), permissions]])),
      ),
    };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Hashes the files, and stores those whose content the index does not already hold. */
async function storeContents(
  root: string,
  files: WorkingFile[],
  { scratch, apart, filtered }: { scratch: string; apart: GitOptions; filtered: boolean },
): Promise<Map<WorkingFile, string>> {
  const ids = new Map<WorkingFile, string>();
  const hash = async (sources: [WorkingFile, string][], flags: string[]): Promise<void> => {
    if (sources.length === 0) return;
    const input = Buffer.from(sources.map(([, path]) => `${quote(path)}\n`).join(""), "latin1");
    const command = ["-c", "core.safecrlf=false", "hash-object", "--stdin-paths", ...flags];
    const hashed = (await gitOutput(root, command, { ...apart, input })).split("\n");
    for (const [index, [file]] of sources.entries()) ids.set(file, hashed[index] ?? "");
  };

  const links: [WorkingFile, string][] = [];
  const plain: [WorkingFile, string][] = [];
  for (const file of files) {
    if (file.mode !== SYMLINK_MODE) {
      plain.push([file, file.name]);
      continue;
    }
    // Git would follow the link, so hand it a file that holds the link's target.
    const standIn = join(scratch, `link-${links.length}`);
    await writeFile(standIn, await readlink(pathBytes(root, file.name), "buffer"));
    links.push([file, Buffer.from(standIn).toString("latin1")]);
  }
  const conversion = filtered ? [] : ["--no-filters"];
  const tracked = plain.filter(([file]) => file.indexed);
  await hash(tracked, conversion);
  const changed = plain.filter(([file]) => !file.indexed || ids.get(file) !== file.indexed);
  await hash(changed, ["-w", ...conversion]);
  await hash(links, ["-w", "--no-filters"]);
  return ids;
}

/** Git's C-style quoting, which lets a path hold any character where a list has no NUL form. */
export function quote(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r")}"`;
}
