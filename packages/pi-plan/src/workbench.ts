import type { WorkbenchPart } from "pi-workbench-core/protocol";
import { describeCheck, findSandbox } from "pi-workbench-core/workbench";
import { explainProblem, SCHEMA } from "./settings.ts";

export const WORKBENCH_PART: WorkbenchPart = {
  settings: {
    folder: "plan",
    schema: SCHEMA,
    explain: (layers) => layers.flatMap(({ problems }) => problems.map(explainProblem)),
  },
  describeCheck: (ctx) => describeCheck(ctx, "plan"),
  findPrograms: async () => [await findSandbox()],
};
