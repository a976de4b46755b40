import { writeFile } from "node:fs/promises";
import { foldersOf, type Layer } from "./layer.ts";

// An overlay takes no deletions from outside, so they are the view's first act. Emptied folders go too, as in git.
const DELETE_THEN_RUN = `
root=$1 files=$2 folders=$3; shift 3
(cd "$root" && xargs -0 rm -f -- < "$files") || { echo "bwrap: files could not be taken out of the view" >&2; exit 1; }
(cd "$root" && xargs -0 rmdir -p -- < "$folders") 2> /dev/null
exec "$@"
`;

/** `prelude` goes before a command, to make the layer's deletions first. It reads the files `inputs`. */
export async function prepareDeletions(layer: Layer): Promise<{ prelude: string[]; inputs: string[] }> {
  const files = deletionsOf(layer);
  if (files.length === 0) return { prelude: [], inputs: [] };
  const folders = new Set(files.flatMap((name) => foldersOf(name).slice(-1)));
  const inputs = [await saveList(`${layer.folder}.files`, files), await saveList(`${layer.folder}.folders`, folders)];
  return { prelude: ["/bin/sh", "-c", DELETE_THEN_RUN, "sh", layer.root, ...inputs], inputs };
}

/** The paths to delete once the layer is on top: not those that it has put something else in the place of. */
export function deletionsOf({ written, removed }: Layer): string[] {
  const folders = new Set([...written].flatMap(foldersOf));
  const isReplaced = (name: string): boolean =>
    written.has(name) || folders.has(name) || foldersOf(name).some((folder) => written.has(folder));
  return [...removed].filter((name) => !isReplaced(name));
}

async function saveList(path: string, names: Iterable<string>): Promise<string> {
  await writeFile(path, [...names].map((name) => `${name}\0`).join(""), "latin1");
  return path;
}
