import { listOf } from "../../../packages/pi-fallow/src/navigator/list.ts";
import { Locator } from "../../../packages/pi-fallow/src/render/locator.ts";
import type { RunRecord } from "../../../packages/pi-fallow/src/reports/model.ts";
import { readReport } from "../../../packages/pi-fallow/src/reports/read.ts";

const RUN: RunRecord = {
  version: 1,
  command: "dead-code",
  args: [],
  root: "/",
  startedAt: 0,
  exitCode: 0,
  stderr: "",
  failures: [],
};

function listOver(count: number): ReturnType<typeof listOf> {
  const unused_exports = Array.from({ length: count }, (_, n) => ({
    path: `packages/app/src/feature${n % 97}/module${n}.ts`,
    line: n + 1,
    export_name: `unusedHelper${n}`,
    effective_severity: "error",
    actions: [{ type: "remove-export", description: "Remove the unused export from the public API" }],
  }));
  const report = readReport({ kind: "dead-code", unused_exports }, RUN);
  return listOf(report, { title: "Fallow", locator: new Locator(RUN, RUN.root), prompt: { fullDetail: false } });
}

export const FALLOW_LIST = { listOf: listOver, count: 10_000, noun: "findings", query: "unused helper99" };
