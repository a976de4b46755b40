import { foldersUpFrom } from "../entry/index.ts";
import type { VerificationCommand } from "./command.ts";
import { has } from "./detectors/detector.ts";
import { scriptCommand, scriptsIn } from "./detectors/scripts.ts";

const SCRIPTS = ["check", "test", "lint", "typecheck"];

/**
 * The first of the scripts `check`, `test`, `lint` and `typecheck` in the nearest `package.json` that has one, looking
 * from `cwd` up to the top of its repository. Throws when a manifest on the way cannot be read.
 * `chooseChecks` knows every kind of project, and what changed.
 */
export async function detectVerification(cwd: string): Promise<VerificationCommand | undefined> {
  const folders = foldersUpToRepository(cwd);
  for (const [index, folder] of folders.entries()) {
    const scripts = scriptsIn(folder);
    const script = SCRIPTS.find((name) => scripts[name]);
    if (script) return scriptCommand(script, folder, folders.slice(index + 1));
  }
  return undefined;
}

/** Outside a repository only `cwd` counts: a manifest further up belongs to something else. */
function foldersUpToRepository(cwd: string): string[] {
  const folders = foldersUpFrom(cwd);
  const top = folders.findIndex((folder) => has(folder, ".git"));
  return folders.slice(0, Math.max(top, 0) + 1);
}
