import { randomBytes } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "pi-workbench-core/host";
import { writeFileAtomically } from "pi-workbench-core/reports";
import { type FileName, readBytes } from "../files/locate.ts";
import { assertWritable, replaceFile, temporaryPath } from "../files/replace.ts";
import { journalDirectory } from "../locations.ts";

interface Rewrite extends FileName {
  before: string;
  after: string;
}

/** Saved before the first file of a rename is written, and removed after the last. */
export interface Journal {
  version: 1;
  pid: number;
  /** Names the rename's temporary files. */
  tag: string;
  title: string;
  files: Rewrite[];
}

interface Rollback {
  restored: string[];
  /** Files that have changed since, or could not be written. */
  left: string[];
}

/** Writes every file or none. The caller holds their mutation queues. */
export async function writeAll(title: string, files: Rewrite[]): Promise<void> {
  for (const file of files) assertWritable(file);
  const journal: Journal = { version: 1, pid: process.pid, tag: randomBytes(6).toString("hex"), title, files };
  const path = join(journalDirectory(), `${journal.tag}.json`);
  await writeFileAtomically(path, JSON.stringify(journal));
  // From here nothing waits, so only the end of the process can come between two files.
  let written = 0;
  try {
    const changed = files.find((file) => !readBytes(file).equals(Buffer.from(file.before)));
    if (changed) throw new Error(`${changed.shown} changed while the rename was being proven; try again.`);
    for (const file of files) {
      replaceFile(file, Buffer.from(file.after), journal.tag);
      written++;
    }
  } catch (error) {
    const { left } = rollBack({ ...journal, files: files.slice(0, written) });
    if (left.length > 0) {
      throw new Error(
        `${messageOf(error)} These files could not be restored: ${left.join(", ")}. Their old content is in ${path}.`,
      );
    }
    rmSync(path);
    throw new Error(`${messageOf(error)} Nothing was renamed: every file is as it was.`, { cause: error });
  }
  rmSync(path);
}

export function stateOf({ real, before, after }: Rewrite): "before" | "after" | "other" {
  try {
    const bytes = readFileSync(real);
    return bytes.equals(Buffer.from(before)) ? "before" : bytes.equals(Buffer.from(after)) ? "after" : "other";
  } catch {
    return "other";
  }
}

/** Puts back each file that holds exactly what the rename wrote. Any other content is someone's work, and stays. */
export function rollBack({ files, tag }: Journal): Rollback {
  const result: Rollback = { restored: [], left: [] };
  for (const file of files) {
    const state = stateOf(file);
    try {
      rmSync(temporaryPath(file.real, tag), { force: true });
      if (state === "after") replaceFile(file, Buffer.from(file.before), tag);
      if (state !== "before") result[state === "after" ? "restored" : "left"].push(file.real);
    } catch {
      result.left.push(file.real);
    }
  }
  return result;
}
