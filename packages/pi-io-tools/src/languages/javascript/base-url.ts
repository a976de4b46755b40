import { basename, resolve } from "node:path";
import { baseUrlOf, tsconfigChain } from "./tsconfig.ts";

/** TypeScript 7 ignores `baseUrl`, and so loses the imports that rely on it. These texts say the same with `paths`. */
export function baseUrlOverlays(configurations: readonly string[]): Map<string, string> {
  const overlays = new Map<string, string>();
  for (const path of configurations.filter((candidate) => /^[tj]sconfig/.test(basename(candidate)))) {
    const chain = tsconfigChain(path);
    const base = baseUrlOf(chain);
    if (!base || !chain[0]) continue;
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
