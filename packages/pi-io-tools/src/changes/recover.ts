import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { countOf, messageOf, showOutput } from "pi-workbench-core/host";
import { journalDirectory, lockDirectory, OUTPUT_TYPE } from "../files/locations.ts";
import { readJournal, removeTemporaries, rollBack, stateOf } from "./journal.ts";
import { clearIfStale, STALE_MS } from "./lock.ts";

// Writing takes moments, so a process with the number in an older journal is another one.
const MAX_WRITING_MS = 60_000;

/** Settles each change whose Pi died while writing it, and tells the user. */
export async function recoverChanges(pi: ExtensionAPI, ctx: ExtensionContext): Promise<void> {
  clearStaleLocks();
  // A holder that died a moment ago still looks alive.
  setTimeout(clearStaleLocks, 2 * STALE_MS).unref();
  const text = recoverJournals().join("\n");
  if (!text) return;
  // Standard output belongs to the run's own result.
  if (ctx.mode === "print") console.error(text);
  else await showOutput(pi, ctx, { type: OUTPUT_TYPE, level: "warning", text });
}

function clearStaleLocks(): void {
  for (const name of namesIn(lockDirectory(), ".lock")) clearIfStale(name);
}

/** A sentence for each journal that was dealt with. */
export function recoverJournals(): string[] {
  return namesIn(journalDirectory(), ".json").flatMap((name) => {
    const path = join(journalDirectory(), name);
    try {
      return recover(path) ?? [];
    } catch (error) {
      // Another Pi that started at the same time got there first.
      if (!existsSync(path)) return [];
      return `The journal ${setAside(path)} could not be used: ${messageOf(error)}`;
    }
  });
}

function recover(path: string): string | undefined {
  const read = readJournal(path);
  if (read.status === "unknown-version")
    return `${path} is from a newer pi-io-tools, which is needed to recover its interrupted change.`;
  if (read.status !== "ok") throw new Error(`${read.reason}.`);
  const journal = read.value;
  if (isRunning(journal.pid) && Date.now() - statSync(path).mtimeMs < MAX_WRITING_MS) return undefined;
  const title = `The ${journal.title} was interrupted`;
  const states = journal.files.map(stateOf);
  // A deleted file's temporary name goes only after the last step, so that one reads as "other" by then.
  const last = journal.files.at(-1);
  const isLastDone = states.at(-1) === "after" || (last?.kind === "move" && !existsSync(last.real));
  // Steps are made in order, so the last one shows that all were.
  if (isLastDone && !states.includes("before")) {
    removeTemporaries(journal);
    rmSync(path);
    return `${title} after its last file, and is complete.`;
  }
  const { restored, left } = rollBack(journal);
  const undone = `${title}, and has been undone: ${countOf(restored.length, "file")} restored.`;
  if (left.length > 0)
    return `${undone} Left alone because they have changed since or cannot be written: ${left.join(", ")}. Their old content is in ${setAside(path)}.`;
  rmSync(path);
  return undone;
}

function namesIn(directory: string, suffix: string): string[] {
  return existsSync(directory) ? readdirSync(directory).filter((name) => name.endsWith(suffix)) : [];
}

function setAside(path: string): string {
  const kept = join(dirname(journalDirectory()), "interrupted", basename(path));
  mkdirSync(dirname(kept), { recursive: true, mode: 0o700 });
  renameSync(path, kept);
  return kept;
}

function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}
