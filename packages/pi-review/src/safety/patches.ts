import { patchBetween, type TreeSource } from "pi-workbench-core/git";
import { saveReport } from "pi-workbench-core/reports";
import { OUTPUT_TYPE } from "../session.ts";

/** Saves what turns `paths` from one snapshot's content into the other's, and returns where. */
export async function savePatch(from: TreeSource, to: TreeSource, paths: string[]): Promise<string> {
  return (await saveReport(OUTPUT_TYPE, await patchBetween(from, to, { paths }), "patch")).path;
}

/** From a subfolder a bare `git apply` silently skips the files outside it, and its settings can alter line endings. */
export function applyCommand(root: string, patch: string): string {
  return `git -C ${shellWord(root)} -c core.autocrlf=false apply --whitespace=nowarn ${shellWord(patch)}`;
}

function shellWord(text: string): string {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`;
}
