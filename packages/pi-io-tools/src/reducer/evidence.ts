import { createHash, randomUUID } from "node:crypto";
import { existsSync, type Stats } from "node:fs";
import { lstat, mkdir, readdir, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { messageOf, oneLine } from "pi-workbench-core/host/text";
import type { ShellReducerSettings } from "../settings/index.ts";
import type { Output } from "./output.ts";

type Limits = ShellReducerSettings["evidence"];

export interface Evidence {
  /** A sentence for the result: where the whole output is, or why it is not there. */
  note: string;
  path?: string;
  /** Removes the file when no result will name it after all. */
  discard(): Promise<void>;
}

const DAY_MS = 24 * 60 * 60 * 1000;
const nextSweep = new Map<string, number>();

/** Keeps the raw output, named by its content, so that the same output gives the same result. Never rejects. */
export async function storeEvidence(output: Output, session: string, limits: Limits): Promise<Evidence> {
  const root = join(getAgentDir(), "io-tools", "evidence");
  const folder = join(root, session.replace(/[^\w-]/g, "_"));
  try {
    await sweepExpired(root, limits.ttlDays);
    if (output.bytes > limits.maxFileBytes) throw new Error("it is larger than shellReducer.evidence.maxFileBytes");
    const { path, isNew } = await copyInto(folder, output);
    await evictOldest(folder, path, limits.maxSessionBytes);
    return {
      path,
      note: `${output.startIsLost ? "That part" : "Full output"} (${output.bytes} bytes): ${path}`,
      discard: async () => (isNew ? rm(path, { force: true }) : undefined),
    };
  } catch (error) {
    const fallback = output.path ? ` Pi's temporary copy: ${output.path}` : "";
    return {
      note: `The full output (${output.bytes} bytes) was not stored: ${oneLine(messageOf(error), 160)}.${fallback}`,
      discard: async () => {},
    };
  }
}

async function copyInto(folder: string, output: Output): Promise<{ path: string; isNew: boolean }> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const temporary = join(folder, `${randomUUID()}.tmp`);
  const hash = createHash("sha256");
  async function* hashed(): AsyncIterable<Buffer> {
    for await (const chunk of output.read()) {
      hash.update(chunk);
      yield chunk;
    }
  }
  try {
    await writeFile(temporary, hashed(), { mode: 0o600, flag: "wx" });
    const path = join(folder, `${hash.digest("hex").slice(0, 12)}.log`);
    const isNew = !existsSync(path);
    await rename(temporary, path);
    return { path, isNew };
  } finally {
    await rm(temporary, { force: true });
  }
}

async function evictOldest(folder: string, newest: string, maxBytes: number): Promise<void> {
  const files = (await filesIn(folder)).filter(({ path }) => path.endsWith(".log"));
  let total = files.reduce((sum, { stats }) => sum + stats.size, 0);
  for (const { path, stats } of files.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs)) {
    if (total <= maxBytes) return;
    if (path === newest) continue;
    await rm(path, { force: true });
    total -= stats.size;
  }
}

/** At the first reduction and then daily, so never while Pi starts. */
async function sweepExpired(root: string, ttlDays: number): Promise<void> {
  if (ttlDays === 0 || Date.now() < (nextSweep.get(root) ?? 0)) return;
  nextSweep.set(root, Date.now() + DAY_MS);
  const sessions = await readdir(root, { withFileTypes: true }).catch(() => []);
  for (const folder of sessions.filter((entry) => entry.isDirectory()).map(({ name }) => join(root, name))) {
    const expired = (await filesIn(folder)).filter(({ stats }) => stats.mtimeMs < Date.now() - ttlDays * DAY_MS);
    await Promise.allSettled(expired.map(({ path }) => rm(path)));
    // This fails, as it should, while the folder holds anything.
    if (expired.length > 0) await rmdir(folder).catch(() => {});
  }
}

// Another Pi may be sweeping the same folder.
async function filesIn(folder: string): Promise<{ path: string; stats: Stats }[]> {
  const paths = (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
  const found = await Promise.allSettled(paths.map(async (path) => ({ path, stats: await lstat(path) })));
  return found.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
}
