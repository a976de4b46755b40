import { runPi, testdir } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { recordedRuns } from "../../../../tooling/reducer-fixtures/recorded.ts";

/** A recorded run of each tool, and the reducer that must know it. */
const REDUCERS = {
  "go/failing": "go test",
  "go-vet/failing": "go",
  "cargo-build/failing": "cargo",
  "cargo-test/failing": "cargo test",
  "cargo-clippy/failing": "cargo",
  "maven/failing": "maven",
  "gradle/failing": "gradle",
  "gcc/failing": "C build",
  "clang/failing": "C build",
  "make/failing": "C build",
  "ctest/failing": "ctest",
  "node-test/failing": "node:test",
  "mocha/failing": "mocha",
  "ava/failing": "ava",
  "ruff/failing": "ruff",
  "mypy/failing": "mypy",
  "pip/build-failure": "pip",
};
const IDENTICAL = ["go", "cargo-test", "maven", "gradle", "ctest", "node-test", "mocha", "ava"].map(
  (tool) => `${tool}/identical-failures`,
);
const OVERFLOWING = ["cargo-build", "gcc", "clang", "ruff", "mypy"].map((tool) => `${tool}/overflowing`);

test("through Pi, each toolchain's run is reduced, with every failure named and like ones grouped", async () => {
  const names = [...Object.keys(REDUCERS), ...IDENTICAL, ...OVERFLOWING];
  const runs = recordedRuns().filter(({ name }) => names.includes(name));
  const cwd = testdir({ replay: 'cat "$1"; exit "$2"\n' });
  const script = runs.map(({ path, status }) => ({
    tool: "bash",
    args: { command: `sh replay '${path}' ${/\d+/.exec(status)[0]}` },
  }));
  const { toolResults } = await runPi({ packages: ["pi-io-tools"], cwd, script });
  const textOf = Object.fromEntries(runs.map(({ name }, index) => [name, toolResults[index].text]));

  for (const [name, reducer] of Object.entries(REDUCERS))
    expect.soft(/^\[Reduced \((.*?)\)/.exec(textOf[name])?.[1], name).toBe(reducer);
  for (const { name, facts } of runs) {
    const lost = facts.filter((fact) => !textOf[name].includes(fact));
    expect.soft(lost, name).toEqual([]);
  }
  for (const name of IDENTICAL) expect.soft(textOf[name], name).toMatch(/\d+ more failed in the same way: /);
  for (const name of OVERFLOWING) expect.soft(textOf[name], name).toMatch(/Errors by file: \S+ \d+, /);
});
