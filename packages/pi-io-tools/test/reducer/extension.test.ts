import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  createSandbox,
  hasTerminal,
  messageText,
  runPi,
  startTerminal,
  testdir,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";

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

it("follows its own switch, whatever the file tools' says", async () => {
  const reduced = async (settings) => {
    const sandbox = await createSandbox({ script: [bash("seq 500")] });
    writeFiles(sandbox.agentDir, { "io-tools/settings.json": JSON.stringify(settings) });
    return (await runPi({ packages, sandbox })).toolResults[0].text.startsWith("[Reduced");
  };
  expect(await reduced({ shellReducer: { enabled: false } })).toBe(false);
  expect(await reduced({ fileTools: { enabled: false } })).toBe(true);
});

it.skipIf(!hasTerminal())("is drawn without Pi's account of its own cut (needs tmux)", async () => {
  const terminal = await startTerminal({ packages, script: [bash(`${EARLY_FAILURE}; exit 3`), "finished"] });
  await terminal.submit("go");
  const screen = await terminal.waitFor("finished");
  expect(screen).toContain("Command exited with code 3");
  expect(screen).not.toContain("Truncated");
  await terminal.close();
});
