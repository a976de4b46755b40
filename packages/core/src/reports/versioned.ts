// Imports nothing of ours, so that code which runs at each start can afford it.
import { readFileSync } from "node:fs";

/** For each version of a format, what makes today's value of it. One that throws or gives undefined has found damage. */
export type VersionReaders<T> = Record<number, (stored: never) => T | undefined>;

/** `reason` is a clause, such as `it is not valid JSON`. A file in an unknown version must be left as it is. */
export type Versioned<T> = { status: "ok"; value: T } | { status: "unknown-version" | "damaged"; reason: string };

export type VersionedFile<T> = Versioned<T> | { status: "missing" | "unreadable"; reason: string };

/** Reads a JSON file that holds a `version`. Never throws. */
export function readVersioned<T>(path: string, readers: VersionReaders<T>): VersionedFile<T> {
  try {
    return parseVersioned(new TextDecoder().decode(readFileSync(path)), readers);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return { status: "missing", reason: "it does not exist" };
    return { status: "unreadable", reason: `it cannot be read (${message})` };
  }
}

/** As `readVersioned`, for text that is already at hand. */
export function parseVersioned<T>(text: string, readers: VersionReaders<T>): Versioned<T> {
  try {
    return fromVersioned(JSON.parse(text), readers);
  } catch {
    return { status: "damaged", reason: "it is not valid JSON" };
  }
}

/** As `readVersioned`, for a value such as an entry of a Pi session. */
export function fromVersioned<T>(stored: unknown, readers: VersionReaders<T>): Versioned<T> {
  const version = (stored as { version?: unknown } | null | undefined)?.version;
  if (typeof version !== "number") return { status: "damaged", reason: "it has no version" };
  const read = readers[version];
  if (!read) {
    return {
      status: "unknown-version",
      reason: `it is in version ${version} of its format, which takes a newer release`,
    };
  }
  try {
    const value = read(stored as never);
    if (value !== undefined) return { status: "ok", value };
    return { status: "damaged", reason: `it does not hold what version ${version} of its format does` };
  } catch (error) {
    return { status: "damaged", reason: error instanceof Error ? error.message : String(error) };
  }
}
