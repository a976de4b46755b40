import { fileURLToPath, pathToFileURL } from "node:url";

const DRIVE = /^[a-z]:/i;

export const FOREIGN_ROOT = "/(library)/";

export function uriOf(path: string): string {
  return pathToFileURL(path).href;
}

/** The path that a server means, spelled as ours are: servers answer `file:///c%3A/` for a `root` on `C:\`. */
export function pathOf(uri: string, root: string): string {
  // Such as a class in an archive. It is given a place that is in no project.
  if (!uri.startsWith("file:")) return `${FOREIGN_ROOT}${uri.replace(/^\w+:\/*|\?.*/g, "")}`;
  const ownDrive = DRIVE.exec(root)?.[0];
  const spell = (drive: string): string => (drive.toLowerCase() === ownDrive ? ownDrive : drive.toUpperCase());
  return fileURLToPath(uri, { windows: !root.startsWith("/") }).replace(DRIVE, spell);
}
