import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { runRipgrep } from "../../files/ripgrep.ts";

/** The declaration files whose maps say that they were built from one of `sources`. */
export async function declarationsBuiltFrom(
  root: string,
  sources: readonly string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const maps: string[] = [];
  const args = ["--files", "--null", "--no-ignore", "--glob=*.d.{ts,mts,cts}.map", "--glob=!node_modules"];
  await runRipgrep(root, args, signal, (records) => maps.push(...records.split("\0").filter(Boolean)), "\0");
  return maps
    .map((name) => join(root, name))
    .filter((map) => sourcesOf(map).some((source) => sources.includes(source)))
    .map((map) => map.slice(0, -".map".length));
}

function sourcesOf(map: string): string[] {
  try {
    const { sources, sourceRoot = "" } = JSON.parse(readFileSync(map, "utf8")) as {
      sources: string[];
      sourceRoot?: string;
    };
    return sources.map((source) => resolve(dirname(map), sourceRoot, source));
  } catch {
    return [];
  }
}
