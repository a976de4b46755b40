// What a trace gains from pi-io-tools' language server.
import { expect, test } from "vitest";
import { readTrace } from "../src/reports/traces.ts";
import { callInProcess } from "./support/in-process.ts";
import { callTools, reportPathIn } from "./support/pi.ts";
import { NATIVE, shop } from "./support/project.ts";

const env = { FALLOW_BIN: NATIVE["3.54.0"] };

const JOBS = `export class Job {
  retry() {}
  forgotten() {}
}
export class Batch {
  retry() {}
}
export function forScripts() {}
export function idle() {}
`;
const INDEX = `import { Batch, Job } from "./jobs.js";
const first = <T>(list: T[]) => list[0];
first([{ job: new Job() }])?.job.retry();
console.log(new Batch());
`;

test("a trace asks refs about what Fallow calls unused, and a saved one keeps the answer", async () => {
  const cwd = shop({
    ".fallowrc.json": '{"ignorePatterns":["src/script.ts"]}',
    "src/index.ts": INDEX,
    "src/jobs.ts": JOBS,
    "src/script.ts": 'import { forScripts } from "./jobs.js";\nforScripts();\n',
  });
  const calls = {
    flagged: "dead-code --unused-class-members --unused-exports --file src/jobs.ts",
    retry: "trace-export src/jobs.ts:retry",
    forgotten: "trace-export src/jobs.ts:forgotten",
    script: "inspect --symbol src/jobs.ts:forScripts",
    idle: "trace-export src/jobs.ts:idle",
  };
  const results = await callTools(calls, { cwd, env, packages: ["pi-fallow", "pi-io-tools"] });
  expect(results.flagged.text).toMatch(/forScripts[\s\S]*Job\.retry/);
  expect(results.retry.text).toMatch(/: Job\.retry IS used: refs proves 1 use\nBatch\.retry is NOT used/);
  expect(results.retry.text).toMatch(/Proven by refs \(1\)\n {2}src\/index\.ts:3:\w{3} Job\.retry\n/);
  expect(results.forgotten.text).toContain("Job.forgotten is NOT used: refs finds no reference");
  expect(results.script.text).toMatch(/forScripts IS used: refs proves 1 use;[\s\S]*src\/script\.ts:2:/);
  expect(results.idle.text).toMatch(/idle is NOT used[\s\S]*refs finds no reference either/);

  const alone = await callInProcess(
    { saved: `page ${reportPathIn(results.retry.text)}`, retry: calls.retry },
    { cwd, env },
  );
  expect(alone.saved.text).toContain("Job.retry IS used");
  expect(alone.retry.text).toMatch(/retry is a member of[\s\S]*does not say who calls a member.*install pi-io-tools/);
});

test.each([
  [{ failure: "the server crashed" }, /refs could not check A\.m: the server crashed/],
  [{ isPublic: true }, /no use in this project, but check first/],
  [{ gaps: ["1 lookup by a computed name may reach it"] }, /no proven use, but check first.*computed name/],
  [{ references: [{ path: "b.js", line: 1, role: "use", isProven: false }] }, /check first: 1 line may use it/],
  [{ references: [{ path: "b.ts", line: 1, role: "declaration", isProven: true }] }, /another declaration is tied/],
])("an answer that proves nothing never reads as unused: %j", (answer, expected) => {
  const callers = [{ label: "A.m", references: [], omitted: 0, gaps: [], ...answer }];
  const trace = {
    file: "a.ts",
    member_name: "m",
    owner_export: "A",
    owner_is_used: true,
    owner_is_entry_point: answer.isPublic,
  };
  const { headline, answer: lines } = readTrace(trace, { callers });
  expect([headline, ...lines].join("\n")).toMatch(expected);
  expect([headline, ...lines].join("\n")).not.toContain("NOT used");
});
