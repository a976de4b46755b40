// Keeps two Pis from writing one file at once. A lock is an empty folder, outside the project.
import { createHash } from "node:crypto";
import { mkdirSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withFileMutationQueue } from "@earendil-works/pi-coding-agent";
import lockfile from "proper-lockfile";
import type { FileName } from "../files/locate.ts";
import { lockDirectory } from "../files/locations.ts";

type Release = () => void;

/** A holder renews its lock every second. One that has not for this long has died. */
export const STALE_MS = 4000;
const MAX_WAIT_MS = 60_000;

/** Runs `work` while no other tool call, in this Pi or another, writes any of the files. */
export function withLocks<T>(
  files: readonly FileName[],
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  const locked = async (): Promise<T> => {
    const releases: Release[] = [];
    // Locks are taken in one order, so two holders cannot wait for each other.
    const byName = new Map(files.map((file) => [lockName(file), file]));
    try {
      for (const name of [...byName.keys()].sort()) {
        for (const path of lockPaths(name)) releases.push(await acquire(path, byName.get(name) as FileName, signal));
      }
      return await work();
    } finally {
      for (const release of releases.reverse()) release();
    }
  };
  const paths = [...new Set(files.map(({ real }) => real))].sort();
  return paths.reduceRight((inner, path) => () => withFileMutationQueue(path, inner), locked)();
}

/** Removes a lock if its holder has died. */
export function clearIfStale(name: string): void {
  for (const path of lockPaths(name)) tryLock(path)?.();
}

function lockName({ real }: FileName): string {
  const stats = statSync(real, { throwIfNoEntry: false, bigint: true });
  const identity = stats && stats.nlink > 1 ? `${stats.dev}:${stats.ino}` : real;
  return `pi-io-tools-${createHash("sha256").update(identity).digest("hex").slice(0, 24)}.lock`;
}

// Two Pis need not share an agent directory, nor a temporary one, and either may be read-only. So both are locked.
function lockPaths(name: string): string[] {
  try {
    mkdirSync(lockDirectory(), { recursive: true, mode: 0o700 });
    return [join(lockDirectory(), name), join(tmpdir(), name)];
  } catch {
    return [join(tmpdir(), name)];
  }
}

async function acquire(path: string, file: FileName, signal: AbortSignal | undefined): Promise<Release> {
  const deadline = Date.now() + MAX_WAIT_MS;
  for (;;) {
    const release = tryLock(path);
    if (release) return release;
    if (Date.now() > deadline) {
      throw new Error(`Another Pi has held ${file.shown} for a minute, so nothing was written. Its lock is ${path}.`);
    }
    await sleep(5 + Math.random() * 30, undefined, { signal });
  }
}

function tryLock(path: string): Release | undefined {
  const release = take(path, Number.POSITIVE_INFINITY);
  if (release || !isStale(path)) return release;
  // Of two waiters that both found it stale, the second would remove the lock that the first has just made.
  const releaseTurn = take(`${path}.takeover`, STALE_MS);
  try {
    return releaseTurn && take(path, STALE_MS);
  } finally {
    releaseTurn?.();
  }
}

function isStale(path: string): boolean {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > STALE_MS;
}

/** Undefined while another holds it. Where no lock can be had, the comparison before each write is the guard. */
function take(path: string, stale: number): Release | undefined {
  try {
    const options = { lockfilePath: path, realpath: false, stale, update: 1000, onCompromised: () => {} };
    const release = lockfile.lockSync(path, options);
    return () => {
      try {
        release();
      } catch {
        // It was taken over while this process stood still.
      }
    };
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ELOCKED" ? undefined : () => {};
  }
}
