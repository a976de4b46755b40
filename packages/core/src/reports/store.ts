import { createHash, randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { explainTemporaryFailure, reportDirectory } from "../scratch/directory.ts";
import { writeFileAtomically } from "./atomic-write.ts";

export interface SavedReport {
  path: string;
  /** SHA-256 of the content, in hex. */
  digest: string;
  bytes: number;
}

export type OpenedReport =
  { status: "ok"; text: string } | { status: "missing" | "changed" | "unreadable"; reason: string };

/**
 * Saves a report under a new name in `reportDirectory(owner)`. Nothing here ever deletes one.
 * The name ends in the start of the digest, so a bare path is enough to check the report later.
 */
export async function saveReport(
  owner: string,
  content: string | Uint8Array,
  extension = "json",
): Promise<SavedReport> {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  const digest = sha256(bytes);
  const name = `${randomBytes(3).toString("hex")}-${digest.slice(0, 8)}.${extension}`;
  const path = join(await reportDirectory(owner), name);
  // Not worth waiting for the disk: the digest exposes a report that a power cut damaged.
  await writeFileAtomically(path, bytes, { flush: false }).catch(explainTemporaryFailure);
  return { path, digest, bytes: bytes.length };
}

/** Reads a report back, and checks it against `digest` or else against the digest in its name. */
export async function openReport({ path, digest }: { path: string; digest?: string }): Promise<OpenedReport> {
  const expected = digest ?? /[0-9a-f]{6}-([0-9a-f]{8})\.\w+$/.exec(path)?.[1];
  if (!expected) return { status: "unreadable", reason: `${path} is not the name of a saved report.` };
  try {
    const content = await readFile(path);
    if (sha256(content).startsWith(expected)) return { status: "ok", text: content.toString("utf8") };
    return { status: "changed", reason: `${path} has changed since it was saved.` };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return { status: "missing", reason: `${path} no longer exists.` };
    return { status: "unreadable", reason: `${path} cannot be read: ${message}` };
  }
}

function sha256(content: Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}
