import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { pathBytes, statIfPresent } from "../git/working-files.ts";
import type { Layer } from "./layer.ts";

/**
 * Python trusts bytecode whose source has the same size and the same second, so after a quick edit it runs the old code.
 * This takes out of the view the bytecode of each source that the layer replaces, or that was touched after it was made.
 */
export function dropStaleBytecode({ root, written, removed }: Layer, sources: readonly string[]): void {
  const all = [...sources, ...written, ...removed].filter((name) => name.endsWith(".py"));
  for (const folder of new Set(all.map(posix.dirname))) {
    const cache = posix.join(folder, "__pycache__");
    if (!statIfPresent(pathBytes(root, cache))?.isDirectory()) continue;
    for (const name of readdirSync(pathBytes(root, cache), "latin1")) {
      const source = posix.join(folder, `${name.split(".")[0]}.py`);
      const touched = statIfPresent(pathBytes(root, source))?.ctimeMs ?? 0;
      const compiled = statIfPresent(pathBytes(root, `${cache}/${name}`))?.mtimeMs ?? 0;
      if (written.has(source) || removed.has(source) || touched >= compiled) removed.add(`${cache}/${name}`);
    }
  }
}
