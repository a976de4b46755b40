import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { countOf, messageOf, showOutput } from "pi-workbench-core/host";
import { temporaryPath } from "../files/replace.ts";
import { journalDirectory, OUTPUT_TYPE } from "../locations.ts";
import { type Journal, rollBack, stateOf } from "./journal.ts";

// Writing takes moments, so a process with the number in an older journal is another one.
const MAX_WRITING_MS = 60_000;

/** Settles each rename whose Pi died while writing it, and tells the user. */
export async function recoverRenames(pi: ExtensionAPI, ctx: ExtensionContext): Promise<void> {
  const text = recoverJournals().join("\n");
  if (!text) return;
  // Standard output belongs to the run's own result.
  if (ctx.mode === "print") console.error(text);
  else await showOutput(pi, ctx, { type: OUTPUT_TYPE, level: "warning", text });
}

/** A sentence for each journal that was dealt with. */
function recoverJournals(): string[] {
  return readdirSync(journalDirectory())
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => {
      const path = join(journalDirectory(), name);
      try {
        return recover(path, name) ?? [];
      } catch (error) {
        // Another Pi that started at the same time got there first.
        if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
        return `The rename journal ${setAside(path, name)} could not be used: ${messageOf(error)}`;
      }
    });
}

function recover(path: string, name: string): string | undefined {
  const journal = JSON.parse(readFileSync(path, "utf8")) as Journal;
  if (journal.version !== 1)
    return `${path} is from a newer pi-io-tools, which is needed to recover its interrupted rename.`;
  if (isRunning(journal.pid) && Date.now() - statSync(path).mtimeMs < MAX_WRITING_MS) return undefined;
  const title = `The rename ${journal.title} was interrupted`;
  const last = journal.files.at(-1);
  // Files are written in order, so the last one shows that all were.
  if (last && stateOf(last) === "after" && journal.files.every((file) => stateOf(file) !== "before")) {
    rmSync(temporaryPath(last.real, journal.tag), { force: true });
    rmSync(path);
    return `${title} after its last file, and is complete.`;
  }
  const { restored, left } = rollBack(journal);
  const undone = `${title}, and has been undone: ${countOf(restored.length, "file")} restored.`;
  if (left.length > 0)
    return `${undone} Left alone because they have changed since: ${left.join(", ")}. Their old content is in ${setAside(path, name)}.`;
  rmSync(path);
  return undone;
}

function setAside(path: string, name: string): string {
  const kept = join(dirname(journalDirectory()), "interrupted", name);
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
