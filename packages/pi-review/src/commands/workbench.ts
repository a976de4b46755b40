import type { WorkbenchPart } from "pi-workbench-core/protocol";
import { describeCheck, findByVersion, findSandbox, installCommand } from "pi-workbench-core/workbench";
import { SCHEMA, warningsOf } from "../store/settings.ts";

const GH = { name: "gh", purpose: "pull requests", install: installCommand("gh") };

export const WORKBENCH_PART: WorkbenchPart = {
  settings: { folder: "review", schema: SCHEMA, explain: warningsOf },
  describeCheck: (ctx) => describeCheck(ctx, "review"),
  findPrograms: (_ctx, signal) => Promise.all([findSandbox(), findByVersion(GH, signal)]),
};
