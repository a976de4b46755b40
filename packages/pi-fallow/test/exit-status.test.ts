// With no JavaScript or TypeScript the answer is one sentence, and scripts still get the status that Fallow gives.
import { git, runPi, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { outputsOf, packages } from "./support/pi.ts";
import { NATIVE } from "./support/project.ts";

const env = { FALLOW_BIN: NATIVE["3.54.0"] };
const sentence = (cwd: string) => `There is no JavaScript or TypeScript in ${cwd}, and Fallow analyses nothing else.`;

/** As the first release exited. */
const STATUSES = {
  "dead-code": 0,
  rerun: 0,
  "dupes --no-cache": 0,
  "audit --base main": 0,
  "trace-dependency x": 0,
  "fix-apply": 0,
  "trace-file app.py": 2,
  "trace-export app.py:f": 2,
  "trace-clone app.py:1": 2,
  "trace app.py:f": 2,
  "inspect --file app.py": 2,
  flags: 2,
  "similar-code": 2,
  "coverage analyze": 2,
  "dead-code --trace-file app.py": 2,
  "dead-code --baseline gone.json": 2,
  "dead-code --config app.py": 2,
  "dead-code --workspace web": 2,
  "security --gate new": 2,
};

test("a trace exits 2 with the one sentence", async () => {
  const cwd = testRepo({ "app.py": "" });
  const pi = await runPi({ packages, cwd, env, mode: "print", prompt: "/fallow trace-file app.py" });
  expect(pi).toMatchObject({ code: 2, stdout: "", stderr: `${sentence(cwd)}\n` });
});

test("each call keeps its status, and leaves nothing in the project", async () => {
  const cwd = testRepo({ "app.py": "def f(): pass\n" });
  const calls = Object.keys(STATUSES);
  const pi = await runPi({ packages, cwd, env, prompt: calls.map((call) => `/fallow ${call}`) });
  const outputs = outputsOf(pi.events);
  expect(Object.fromEntries(outputs.map(({ data }, index) => [calls[index], data.exitCode]))).toEqual(STATUSES);
  expect(new Set(outputs.map(({ text }) => text))).toEqual(new Set([sentence(cwd)]));
  expect([pi.code, git(cwd, "status", "--porcelain", "--ignored")]).toEqual([2, ""]);
});

test("so it is with Fallow 3.21, whose gate and narrowed fix this package judges", async () => {
  const cwd = testRepo({ "app.py": "", "site.css": '@import "./gone.css";\n' });
  const prompt = ["/fallow --fail-on-issues", "/fallow fix-apply --changed-since main"];
  const pi = await runPi({ packages, cwd, env: { FALLOW_BIN: NATIVE["3.21.0"] }, prompt });
  expect(outputsOf(pi.events).map(({ data }) => data.exitCode)).toEqual([1, 2]);
});

test("a gate that fails on a stylesheet exits 1 and shows why", async () => {
  const cwd = testRepo({ "app.py": "" });
  writeFiles(cwd, { "site.css": '@import "./gone.css";\n' });
  const pi = await runPi({ packages, cwd, env, mode: "print", prompt: ["/fallow", "/fallow pr"] });
  const [first, ...rest] = pi.stdout.split("\n");
  expect([pi.code, first]).toEqual([1, sentence(cwd)]);
  expect(rest.join("\n")).toMatch(/pr: verdict fail[\s\S]*site\.css:1:\w{3} \.\/gone\.css/);
});
