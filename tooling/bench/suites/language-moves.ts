import { basename, dirname, join } from "node:path";
import { SUBJECTS, type Subject } from "../languages/subjects.ts";
import type { Row } from "../measure.ts";
import { chosen } from "../options.ts";
import { filesOf, type Project } from "../projects/project.ts";
import { Random } from "../random.ts";
import { refactoringRows } from "../refactorings.ts";

function intoNewFolders({ cwd }: Project, { movable }: Subject): () => { from: string; to: string } {
  const random = new Random();
  let drawn = 0;
  return () => {
    const paths = "files" in movable ? filesOf(cwd, movable.files) : filesOf(cwd, movable.foldersOf).map(dirname);
    const from = random.pick(paths);
    return { from, to: join(dirname(from), `part${++drawn}`, basename(from)) };
  };
}

export default async function* languageMoves(): AsyncIterable<Row> {
  for (const subject of chosen(SUBJECTS)) {
    const project = subject.create();
    yield* refactoringRows({ project, tool: "move", draw: intoNewFolders(project, subject), count: 8 });
  }
}
