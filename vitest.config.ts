import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { costReporter } from "./tooling/testkit/cost-reporter.ts";
import { LongFilesFirst } from "./tooling/testkit/sequencer.ts";
import { skipReporter } from "./tooling/testkit/skip-reporter.ts";
import projects from "./vitest.workspace.ts";

export default defineConfig({
  test: {
    projects,
    // Tests also wait, for time-outs and screens, so one worker more than there are cores keeps them all busy.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongFilesFirst },
    reporters: ["default", costReporter, skipReporter],
  },
});
