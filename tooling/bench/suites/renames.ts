import type { Row } from "../measure.ts";
import { chosen } from "../options.ts";
import { findMyWay } from "../projects/find-my-way.ts";
import { pip } from "../projects/pip.ts";
import { filesOf } from "../projects/project.ts";
import { rxjs } from "../projects/rxjs.ts";
import { refactoringRows } from "../refactorings.ts";
import { declaredNames } from "../semantics/declared-names.ts";
import { localsIn, randomRenames } from "../semantics/random-renames.ts";

const LOCAL = /(?<=^\s+(?:const|let) )\w+(?= =)|(?<=^ {8,})[a-z_]+(?= = )/;

const SUBJECTS = [
  { language: "typescript", create: rxjs, count: 100, minApplied: 85 },
  { language: "javascript", create: findMyWay, count: 75, minApplied: 75 },
  { language: "python", create: pip, count: 50 },
];

export default async function* renames(): AsyncIterable<Row> {
  for (const { create, count, minApplied } of chosen(SUBJECTS)) {
    const project = create();
    const paths = filesOf(project.cwd, project.sources);
    const wide = [];
    for (const path of paths) wide.push(...(await declaredNames(project, path)));
    const draw = randomRenames(project, { wide, local: localsIn(project.cwd, paths, LOCAL) });
    yield* refactoringRows({ project, tool: "rename", draw, count, minApplied });
  }
}
