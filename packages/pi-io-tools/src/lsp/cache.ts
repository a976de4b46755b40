import { hash } from "node:crypto";
import { mkdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../files/locate.ts";
import { serverCacheDirectory } from "../files/locations.ts";

const UNUSED_MS = 14 * 24 * 60 * 60_000;

/** A folder outside the project for what a server builds. Those that have gone unused for two weeks are removed. */
export function cacheFor(server: string, key: string): string {
  const all = serverCacheDirectory();
  const folder = join(all, `${server}-${hash("sha256", key).slice(0, 16)}`);
  mkdirSync(folder, { recursive: true });
  const now = new Date();
  utimesSync(folder, now, now);
  for (const other of namesIn(all).map((name) => join(all, name))) {
    const used = statSync(other, { throwIfNoEntry: false })?.mtimeMs ?? now.getTime();
    if (now.getTime() - used > UNUSED_MS) rmSync(other, { recursive: true, force: true });
  }
  return folder;
}
