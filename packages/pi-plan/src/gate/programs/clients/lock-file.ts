import { existsSync } from "node:fs";
import { join } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { ALLOW, confirm, type Ruling } from "../../ruling.ts";
import type { ProgramCall } from "../../shell/call.ts";
import type { ParsedArguments } from "../../shell/options.ts";

/** For a verb that shows a project's dependencies, and first writes its lock file if it has none. */
export function leavesLockFile(manifest: string, lockFile: string) {
  return (parsed: ParsedArguments, { name, folder }: ProgramCall): Ruling => {
    if (parsed.has("--locked", "--frozen", "--no-deps")) return ALLOW;
    const doubt = confirm(`${name} may write ${lockFile}, unless it is given --locked`);
    if (folder === undefined || parsed.has("--manifest-path")) return doubt;
    const exists = (file: string): boolean => foldersUpFrom(folder).some((each) => existsSync(join(each, file)));
    return exists(manifest) && !exists(lockFile) ? doubt : ALLOW;
  };
}
