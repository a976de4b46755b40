import { patchBetween, type TreeSource } from "pi-workbench-core/git";
import { saveReport } from "pi-workbench-core/reports";

/** Names our folder in the temporary directory, and our entries in a Pi session. */
export const PACKAGE_NAME = "pi-review";

/** Saves a file that a result will name, and returns where. */
export async function saveFile(content: string | Uint8Array, extension: string): Promise<string> {
  return (await saveReport(PACKAGE_NAME, content, extension)).path;
}

/** Saves what turns `paths` from one snapshot's content into the other's, and returns where. */
export async function savePatch(from: TreeSource, to: TreeSource, paths: string[]): Promise<string> {
  return saveFile(await patchBetween(from, to, { paths }), "patch");
}

/** The user's settings could alter line endings, or refuse trailing spaces. */
export const APPLY = ["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"];

/** From a subfolder a bare `git apply` silently skips the files outside it. */
export function applyCommand(root: string, patch: string): string {
  return `git -C ${shellWord(root)} ${APPLY.join(" ")} ${shellWord(patch)}`;
}

function shellWord(text: string): string {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`;
}
