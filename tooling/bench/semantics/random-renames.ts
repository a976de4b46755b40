import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Project, textOf } from "../projects/project.ts";
import { Random } from "../random.ts";

/** Where a name is declared. */
export interface Candidate {
  path: string;
  line: number;
  column: number;
  name: string;
}

export interface Candidates {
  /** Top-level names and members. */
  wide: Candidate[];
  local: Candidate[];
}

/** The variables that `declaration` matches on the lines of `paths`. */
export function localsIn(cwd: string, paths: readonly string[], declaration: RegExp): Candidate[] {
  return paths.flatMap((path) =>
    textOf({ cwd }, path)
      .split("\n")
      .flatMap((text, index) => {
        const match = declaration.exec(text);
        return match ? [{ path, name: match[0], line: index + 1, column: match.index + 1 }] : [];
      }),
  );
}

/** An earlier rename may have taken a candidate along. */
function isStillThere(project: Pick<Project, "cwd">, { path, line, column, name }: Candidate): boolean {
  if (!existsSync(join(project.cwd, path))) return false;
  const text = textOf(project, path).split("\n")[line - 1] ?? "";
  return /^[\w$]+/.exec(text.slice(column - 1))?.[0] === name;
}

/** Draws the arguments of a rename. One in four is of a local variable. */
export function randomRenames(
  project: Pick<Project, "cwd">,
  { wide, local }: Candidates,
): () => Candidate & { newName: string } {
  const random = new Random();
  let drawn = 0;
  return () => {
    for (;;) {
      const candidate = random.take(drawn % 4 === 3 ? local : wide);
      if (isStillThere(project, candidate)) return { ...candidate, newName: `${candidate.name}Z${drawn++}` };
    }
  };
}
