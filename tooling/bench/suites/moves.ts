import { randomMoves } from "../edit-loop/random-moves.ts";
import type { Row } from "../measure.ts";
import { chosen } from "../options.ts";
import { flask } from "../projects/flask.ts";
import { tanstackQuery } from "../projects/tanstack-query.ts";
import { refactoringRows } from "../refactorings.ts";

const SUBJECTS = [
  { language: "typescript", create: tanstackQuery, count: 100 },
  { language: "python", create: flask, count: 50 },
];

export default async function* moves(): AsyncIterable<Row> {
  for (const { create, count } of chosen(SUBJECTS)) {
    const project = create();
    yield* refactoringRows({ project, tool: "move", draw: randomMoves(project), count, minApplied: 90 });
  }
}
