import { relative } from "node:path";
import type { Reporter, TestCase } from "vitest/node";
import { REPO_ROOT } from "./paths.ts";

function describeSkip(test: TestCase): string {
  const missing = test.meta().missingPrograms;
  const name = `${relative(REPO_ROOT, test.module.moduleId)} > ${test.fullName}`;
  return missing ? `  needs ${missing.join(", ")}: ${name}` : `  ${name}`;
}

/** Names the tests that a missing program kept from running. `PI_WORKBENCH_NO_SKIPS` makes any skip a failure. */
export const skipReporter: Reporter = {
  onTestRunEnd(modules) {
    const strict = Boolean(process.env.PI_WORKBENCH_NO_SKIPS);
    const skipped = modules
      .flatMap((module) => [...module.children.allTests("skipped")])
      .filter((test) => strict || test.meta().missingPrograms);
    if (skipped.length === 0) return;
    console.log(["Skipped:", ...skipped.map(describeSkip).sort()].join("\n"));
    console.log(strict ? "No test may be skipped in this run." : "`.ci/install` installs these programs on Debian.");
    if (strict) process.exitCode = 1;
  },
};
