import { readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";

const MAX_REVIEWS = 20;
const MAX_REVIEW_BYTES = 16 * 1024 * 1024;
const MAX_DISMISSALS = 2000;
const MAX_BRANCHES = 100;

/** Deletes the oldest of a branch's reviews and dismissals past their limits, and the branches longest unreviewed. */
export async function prune(branch: string): Promise<void> {
  const reviews = await newestFirst(join(branch, "reviews"));
  let bytes = 0;
  for (const [index, review] of reviews.entries()) {
    bytes += await sizeOf(review);
    if (index >= MAX_REVIEWS || (index > 0 && bytes > MAX_REVIEW_BYTES)) await remove(review);
  }
  const dismissals = await newestFirst(join(branch, "dismissals"));
  for (const path of dismissals.slice(MAX_DISMISSALS)) await remove(path);

  const branches = await newestFirst(dirname(branch));
  if (branches.length <= MAX_BRANCHES) return;
  const dated = await Promise.all(branches.map(async (path) => ({ path, time: await lastReviewed(path) })));
  for (const { path } of dated.sort((a, b) => b.time - a.time).slice(MAX_BRANCHES)) await remove(path);
}

// Here and below, another Pi may have deleted the path a moment ago.
async function newestFirst(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names
    .sort()
    .reverse()
    .map((name) => join(folder, name));
}

async function sizeOf(folder: string): Promise<number> {
  let bytes = 0;
  for (const path of await newestFirst(folder)) bytes += (await stat(path).catch(() => undefined))?.size ?? 0;
  return bytes;
}

async function lastReviewed(branch: string): Promise<number> {
  return (await stat(join(branch, "reviews")).catch(() => undefined))?.mtimeMs ?? 0;
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}
