import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Git } from "../field.ts";

/** The version in the root `package.json`, or else the nearest tag. Rejects when there is neither. */
export async function readVersion(git: Git, root: string): Promise<string> {
  const version: unknown = await readFile(join(root, "package.json"))
    .then((bytes) => JSON.parse(new TextDecoder().decode(bytes)).version)
    .catch(() => undefined);
  // Never `--dirty`, which rewrites the index.
  return typeof version === "string" ? version : (await git("describe", "--tags")).trim();
}
