import { SymbolKind } from "vscode-languageserver-protocol";
import { SUBJECTS } from "../languages/subjects.ts";
import { serverSymbols } from "../languages/symbols.ts";
import type { Row } from "../measure.ts";
import { chosen } from "../options.ts";
import { filesOf } from "../projects/project.ts";
import { refactoringRows } from "../refactorings.ts";
import { localsIn, randomRenames } from "../semantics/random-renames.ts";

export default async function* languageRenames(): AsyncIterable<Row> {
  for (const subject of chosen(SUBJECTS)) {
    const project = subject.create();
    // A constructor has no name of its own. Every other declaration may be drawn, also one that cannot be renamed.
    const wide = (await serverSymbols(project, subject))
      .filter(({ kind }) => kind !== SymbolKind.Constructor)
      .map(({ path, line, column, name }) => ({ path, line, column, name }));
    const local = localsIn(project.cwd, filesOf(project.cwd, project.sources), subject.local);
    const draw = randomRenames(project, { wide, local });
    yield* refactoringRows({ project, tool: "rename", draw, count: 50, minApplied: subject.minApplied });
  }
}
