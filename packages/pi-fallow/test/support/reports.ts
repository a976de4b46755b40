import type { RunRecord } from "../../src/reports/model.ts";
import { readReport } from "../../src/reports/read.ts";

export function reportOf(document: object, run: Partial<RunRecord> = {}) {
  const defaults: RunRecord = {
    version: 1,
    command: "all",
    args: [],
    root: "/nowhere",
    startedAt: Date.now(),
    exitCode: 0,
    stderr: "",
    failures: [],
  };
  const report = readReport({ kind: "combined", version: "3.54.0", ...document }, { ...defaults, ...run });
  return { ...report, path: "/reports/saved.json" };
}

export function unusedExport(name: string, fields = {}) {
  return {
    path: "src/lib.ts",
    line: 1,
    export_name: name,
    effective_severity: "error",
    actions: [{ type: "remove-export", auto_fixable: true, description: "Remove it" }],
    ...fields,
  };
}
