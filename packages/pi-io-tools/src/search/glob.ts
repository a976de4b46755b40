import picomatch from "picomatch";
import type { FileName } from "../files/locate.ts";

export interface GlobFilter {
  /** Takes a path from the searched folder, with forward slashes. */
  accepts(path: string): boolean;
  /** Spare ripgrep the files that cannot match. They never widen its walk, as `--glob` would past every ignore rule. */
  flags: string[];
}

/** Reads a glob as `.gitignore` would. It may start from the searched folder or from the working directory. */
export function globFilter(glob: string, { real, shown }: FileName): GlobFilter {
  const isNegated = glob.startsWith("!");
  const typed = glob.slice(Number(isNegated)).replace(/^\.\//, "/");
  const prefix = [`${shown}/`, `/${shown}/`, `${real}/`].find((start) => typed.startsWith(start));
  const readings = prefix ? [typed, typed.slice(prefix.length - 1)] : [typed];
  const patterns = readings.map((one) => {
    // To picomatch these are syntax, and to ripgrep part of a name, as in `app/(auth)/`.
    const bare = one.replace(/\/$/, "").replace(/\\.|[()|"+]/g, (part) => (part.length > 1 ? part : `[${part}]`));
    return bare.includes("/") ? bare.replace(/^\//, "") : `**/${bare}`;
  });
  const options = { dot: true, nonegate: true, posix: true };
  if (isNegated) {
    const excludes = picomatch([...patterns, ...patterns.map((pattern) => `${pattern}/**`)], options);
    return { accepts: (path) => !excludes(path), flags: readings.map((one) => `--glob=!${one}`) };
  }
  const name = /\{[^}]*\/|:|\*\*$/.test(typed) ? "" : typed.slice(typed.lastIndexOf("/") + 1);
  return { accepts: picomatch(patterns, options), flags: name ? [`--type-add=wanted:${name}`, "--type=wanted"] : [] };
}
