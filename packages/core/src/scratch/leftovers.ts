// A killed Pi runs no clean-up. So each temporary file has a note outside the project, which the next start acts on.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { leftoverNotesDirectory } from "../entry/index.ts";
import { newNoteName } from "./sweep.ts";

/**
 * Has the next start of Pi delete the file or folder `path`, should this process die first. Returns the function that
 * calls this off. It is only for paths that hold nothing of the user's.
 */
export function removeIfKilled(path: string): () => void {
  const directory = leftoverNotesDirectory();
  const note = join(directory, newNoteName());
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    writeFileSync(note, JSON.stringify({ version: 1, path: resolve(path) }), { mode: 0o600 });
  } catch {
    // The work goes on without a note: only the clean-up after a kill is lost.
    return () => {};
  }
  return () => rmSync(note, { force: true });
}
