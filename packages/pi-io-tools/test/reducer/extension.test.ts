import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  createSandbox,
  messageText,
  needs,
  runPi,
  startTerminal,
  testdir,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { recordedRuns } from "../../../../tooling/reducer-fixtures/recorded.ts";

const packages = ["pi-io-tools"];
const bash = (command, timeout) => ({ tool: "bash", args: { command, timeout } });
const EARLY_FAILURE = "seq 3000; echo 'Error: disk is full'; seq 9000";

it("shows the model a failure that Pi's own cut drops, after an exit and after a timeout", async () => {
  const script = [
    bash("printf 'a\\033[31m\\r\\nb'"),
    bash(`${EARLY_FAILURE}; exit 3`),
    bash(`${EARLY_FAILURE}; sleep 600`, 3),
  ];
  const [bare, run] = await Promise.all([runPi({ script }), runPi({ packages, script })]);
  const [small, failed, timedOut] = run.toolResults;
  expect(small.text).toBe(bare.toolResults[0].text);
  expect(bare.toolResults[1].text).not.toContain("disk is full");

  expect(failed.text).toMatch(/\n3001: Error: disk is full\n[\s\S]*\n9000\nCommand exited with code 3$/);
  expect(failed).toMatchObject({
    isError: true,
    structuredContent: { exit_code: 3, output: bare.toolResults[1].structuredContent.output },
  });
  expect(timedOut.text).toMatch(/\n3001: Error: disk is full\n[\s\S]*\nCommand timed out after 3 seconds$/);
  expect(timedOut.isError).toBe(true);
  expect(messageText(run.requests[2].messages.at(-1))).toBe(failed.text);

  const evidence = /bytes\): (.*)\]/.exec(failed.text)[1];
  expect(evidence).toContain(join(run.agentDir, "io-tools/evidence"));
  expect(readFileSync(evidence, "utf8").split("\n")).toHaveLength(12_002);
});

it("reduces a live Vitest run behind `cd` and `npm test`", async () => {
  const cwd = testdir({
    "app/package.json": '{"scripts":{"test":"vitest run --globals --reporter=verbose"}}',
    "app/good.test.js": "for (let n = 0; n < 200; n++) test('FAIL ' + n, () => {});",
    "app/bad.test.js": "import './absent.js';",
  });
  const [{ text }] = (await runPi({ packages, cwd, script: [bash("cd app && npm test")] })).toolResults;
  expect(text).toMatch(
    /^\[Reduced \(vitest\)[\s\S]*FAIL {2}bad\.test\.js[\s\S]*absent\.js[\s\S]*200 passed[\s\S]*code 1$/,
  );
});

it("keeps every failure and the user's own lines of recorded go, node:test, mocha and pytest runs", async () => {
  const runs = recordedRuns().filter(({ name }) => /^(?:go|node-test|mocha|pytest-own-output)\/[^.]+$/.test(name));
  const cwd = testdir({ replay: 'cat "$1"; exit "$2"\n' });
  const script = runs.map(({ path, status }) => bash(`sh replay '${path}' ${/\d+/.exec(status)?.[0] ?? 0}`));
  const { toolResults } = await runPi({ packages, cwd, script });
  expect(toolResults.filter(({ text }) => text.startsWith("[Reduced")).length).toBeGreaterThanOrEqual(7);
  const lost = runs.flatMap(({ facts }, index) => facts.filter((fact) => !toolResults[index].text.includes(fact)));
  expect(lost).toEqual([]);
});

it("follows its own switch, whatever the file tools' says", async () => {
  const reduced = async (settings) => {
    const sandbox = await createSandbox({ script: [bash("seq 500")] });
    writeFiles(sandbox.agentDir, { "io-tools/settings.json": JSON.stringify(settings) });
    return (await runPi({ packages, sandbox })).toolResults[0].text.startsWith("[Reduced");
  };
  expect(await reduced({ shellReducer: { enabled: false } })).toBe(false);
  expect(await reduced({ fileTools: { enabled: false } })).toBe(true);
});

it("leaves what the agent asked to see exactly as Pi gives it", async () => {
  const lines = (count, label) => Array.from({ length: count }, (_, n) => `${label} ${n} of some length\n`).join("");
  const cwd = testRepo({ "a.txt": lines(205, "old"), "long.txt": lines(3000, "Error: long") });
  writeFiles(cwd, {
    "a.txt": lines(205, "new"),
    "data.json": JSON.stringify(lines(500, "item").split("\n")),
    "print.sh": "cat data.json",
    ...Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`new-${n}`, ""])),
  });
  const commands = [
    "sed -n '1,220p' long.txt",
    "cat a.txt",
    "git show HEAD:a.txt",
    "git status --short",
    "git diff a.txt; cat a.txt",
    "cat data.json",
    "sh print.sh",
    "cat long.txt",
    "seq 5000 | tail -300",
  ];
  const script = [commands.map((command) => bash(command))];
  const sent = async (options) =>
    (await runPi({ cwd, script, ...options })).requests[1].messages
      .filter(({ role }) => role === "tool")
      .map((message) => messageText(message).replace(/pi-bash-\w+/, ""));
  const ours = await sent({ packages });
  expect(ours).toHaveLength(commands.length);
  expect(ours).toEqual(await sent({}));
});

it("shows the person that output was reduced, and the original", needs("tmux"), async () => {
  const command = "seq 100000 100250; exit 3";
  const terminal = await startTerminal({ packages, script: [bash(command), "finished"], rows: 300 });
  await terminal.submit("go");
  const screen = await terminal.waitFor("finished");
  expect(screen).toContain("Command exited with code 3");
  expect(screen).toMatch(/Reduced for the model: 251 to \d+ lines\. ctrl\+o shows the original/);
  await terminal.press("C-o");
  const expanded = await terminal.waitFor("This is the original");
  expect(expanded.match(/^ *100\d{3} *$/gm)).toHaveLength(251);
  await terminal.close();
});
