import { BaseSequencer, type TestSpecification } from "vitest/node";

/** These have the longest files: each test reviews with a dozen child agents. */
const FIRST = ["pi-workbench-tooling", "pi-review", "pi-plan"];

function rank({ project }: TestSpecification): number {
  return FIRST.includes(project.name) ? FIRST.indexOf(project.name) : FIRST.length;
}

/** Starts the long files first, so that no core idles at the end. Vitest goes by the projects' names. */
export class LongFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
