import { relative } from "node:path";
import type { Reporter } from "vitest/node";
import type { Cost } from "./cost.ts";
import { REPO_ROOT } from "./paths.ts";

const SHOWN = Number(process.env.PI_WORKBENCH_COSTS ?? 5);

/** Ends a run with the files that took the most CPU time, which unlike wall time says something on a busy machine. */
export const costReporter: Reporter = {
  onTestRunEnd(modules) {
    const files = modules.flatMap((module) => {
      const { cost } = module.meta();
      return cost ? [{ ...cost, name: relative(REPO_ROOT, module.moduleId) }] : [];
    });
    const total = (field: keyof Cost): number => files.reduce((sum, file) => sum + file[field], 0);
    const all = { name: "in all", cpuSeconds: total("cpuSeconds"), piStarts: total("piStarts") };
    const dearest = files.toSorted((a, b) => b.cpuSeconds - a.cpuSeconds).slice(0, SHOWN);
    console.log("    CPU  Pi starts");
    for (const { name, cpuSeconds, piStarts } of [...dearest, all]) {
      console.log(`${cpuSeconds.toFixed(0).padStart(5)} s  ${String(piStarts).padStart(9)}  ${name}`);
    }
  },
};
