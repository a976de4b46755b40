import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { parse } from "jsonc-parser";

interface Tsconfig {
  extends?: string | string[];
  compilerOptions?: { baseUrl?: string; paths?: Record<string, string[]> };
}

const MAX_EXTENDS = 10;

/** TypeScript 7 ignores `baseUrl`, and so loses the imports that rely on it. These texts say the same with `paths`. */
export function baseUrlOverlays(configurations: readonly string[]): Map<string, string> {
  const overlays = new Map<string, string>();
  for (const path of configurations.filter((candidate) => /^[tj]sconfig/.test(basename(candidate)))) {
    const chain = chainOf(path, 0);
    const owner = chain.find(({ config }) => typeof config.compilerOptions?.baseUrl === "string");
    if (!owner || !chain[0]) continue;
    const base = resolve(dirname(owner.path), owner.config.compilerOptions?.baseUrl ?? ".");
    const given = chain.find(({ config }) => config.compilerOptions?.paths)?.config.compilerOptions?.paths ?? {};
    const absolute = (target: unknown): string => resolve(base, String(target)).replaceAll("\\", "/");
    const paths = Object.fromEntries(
      Object.entries({ "*": ["*"], ...given }).map(([key, targets]) => [key, [targets].flat().map(absolute)]),
    );
    const { config } = chain[0];
    overlays.set(
      path,
      JSON.stringify({ ...config, compilerOptions: { ...config.compilerOptions, baseUrl: undefined, paths } }),
    );
  }
  return overlays;
}

/** A configuration and those that it extends by relative path, the one that wins first. */
function chainOf(path: string, depth: number): { path: string; config: Tsconfig }[] {
  let config: Tsconfig;
  try {
    config = parse(new TextDecoder().decode(readFileSync(path))) ?? {};
  } catch {
    return [];
  }
  const parents = [config.extends ?? []]
    .flat()
    .filter((parent) => String(parent).startsWith(".") && depth < MAX_EXTENDS);
  const inherited = parents
    .toReversed()
    .flatMap((parent) => chainOf(resolve(dirname(path), parent.replace(/(?:\.json)?$/, ".json")), depth + 1));
  return [{ path, config }, ...inherited];
}
