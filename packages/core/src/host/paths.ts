import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, relative, resolve, sep } from "node:path";

/** Resolves a path as a user or model typed it. A leading `@` is Pi's file mention, unless it names something real. */
export function resolveUserPath(cwd: string, typed: string): string {
  const isMention = typed.startsWith("@") && !existsSync(resolve(cwd, typed.split(/[\\/]/, 1)[0] ?? typed));
  const path = isMention ? typed.slice(1) : typed;
  return /^~(?:[\\/]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(cwd, path);
}

export function isInside(directory: string, path: string): boolean {
  const route = relative(directory, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A path as results show it: relative with forward slashes inside `cwd`, absolute elsewhere. */
export function displayPath(cwd: string, path: string): string {
  return isInside(cwd, path) ? relative(cwd, path).replaceAll(sep, "/") || "." : path;
}
