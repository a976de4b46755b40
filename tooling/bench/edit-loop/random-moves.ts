import { basename, dirname, join } from "node:path";
import { filesOf, type Project } from "../projects/project.ts";
import { Random } from "../random.ts";

/** Python finds these by their names. */
const FIXED_NAME = /__\w+__\.py$/;

function sourceRootOf(path: string): string {
  return /^src\/\w+|^.*?\/src/.exec(path)?.[0] ?? ".";
}

/** Draws a new name for a file, a move to another folder of its package or to a new one, and one time in ten a folder's. */
export function randomMoves(project: Project): () => { from: string; to: string } {
  const random = new Random();
  let drawn = 0;
  return () => {
    drawn++;
    const files = filesOf(project.cwd, project.sources);
    const folders = [...new Set(files.map(dirname))];
    if (drawn % 10 === 0) {
      const folder = random.pick(folders.filter((folder) => folder !== sourceRootOf(folder)));
      return { from: folder, to: `${folder}_${drawn}` };
    }
    const from = random.pick(files.filter((path) => !FIXED_NAME.test(path)));
    const name = basename(from);
    const elsewhere = folders
      .filter((folder) => sourceRootOf(folder) === sourceRootOf(from))
      .map((folder) => join(folder, name))
      .filter((path) => !files.includes(path));
    const choices = [
      join(dirname(from), name.replace(".", `_${drawn}.`)),
      join(dirname(from), `part_${drawn}`, name),
      ...(elsewhere.length > 0 ? [random.pick(elsewhere)] : []),
    ];
    return { from, to: random.pick(choices) };
  };
}
