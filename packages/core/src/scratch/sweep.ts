import { createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync, readlinkSync, rmSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { readVersioned } from "../reports/versioned.ts";

const NOTE_NAME = /^(\w+)-(\d+)-\w+\.json$/;
// We cannot see the processes of another machine or container that shares this home, so only age speaks there.
const FOREIGN_NOTE_MS = 7 * 24 * 3600 * 1000;

const MACHINE = createHash("sha256").update(`${hostname()} ${processNamespace()}`).digest("hex").slice(0, 12);

/** A name that says which process the note belongs to. */
export function newNoteName(): string {
  return `${MACHINE}-${process.pid}-${randomBytes(6).toString("hex")}.json`;
}

/** Acts on the notes in `directory` whose processes have died. */
export function removeLeftovers(directory: string): void {
  for (const name of readdirSync(directory)) {
    try {
      if (isAbandoned(directory, name)) actOn(join(directory, name));
    } catch {
      // Another Pi got there first, or the path cannot be deleted now. The next start tries again.
    }
  }
}

function actOn(note: string): void {
  const read = readVersioned(note, { 1: ({ path }: { path: string }) => path });
  if (read.status === "unknown-version") return;
  if (read.status === "ok") rmSync(read.value, { recursive: true, force: true });
  rmSync(note, { force: true });
}

function isAbandoned(directory: string, name: string): boolean {
  const [, machine, pid] = NOTE_NAME.exec(name) ?? [];
  if (!machine) return false;
  if (machine === MACHINE) return !isRunning(Number(pid));
  return Date.now() - statSync(join(directory, name)).mtimeMs > FOREIGN_NOTE_MS;
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A zombie still takes signals, and lingers in a container whose init reaps nothing.
    return process.platform !== "linux" || !/\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

function processNamespace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    return "";
  }
}
