import { lstat, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Reproduction } from "../findings/schemas.ts";
import { crossesLink } from "./switcher.ts";

/** Writes the files of reproductions into the project, all or none, and replaces nothing. Returns their paths. */
export async function keepTests(root: string, files: Reproduction["files"]): Promise<string[]> {
  const wanted = new Map<string, string>();
  for (const { path, content } of files) {
    if ((wanted.get(path) ?? content) !== content) {
      throw new Error(`Two of these tests are both named ${path}. Keep one, rename it, and then keep the other.`);
    }
    wanted.set(path, content);
  }
  const missing: string[] = [];
  for (const [path, content] of wanted) {
    if (await crossesLink(root, path)) throw new Error(`Nothing was kept, as a folder of ${path} is a link.`);
    const stats = await lstat(join(root, path)).catch(() => undefined);
    if (!stats) missing.push(path);
    else if (!stats.isFile() || (await readFile(join(root, path), "utf8")) !== content) {
      throw new Error(`Nothing was kept, as ${path} exists and holds something else. /findings show has the test.`);
    }
  }
  for (const path of missing) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), wanted.get(path) ?? "", { flag: "wx" });
  }
  return [...wanted.keys()];
}
