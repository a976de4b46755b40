import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import {
  createSandbox,
  git,
  messageText,
  needs,
  runPi,
  serve,
  startRpc,
  startTerminal,
  testdir,
  testRepo,
  toolResultsOf,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { allText, bash, configure, uiRequests } from "../helpers.ts";
import { sharePi } from "../shared-pi.ts";

const newSession = sharePi();
const NOTICE = /nothing that it wrote was kept, and it had no network/;
const WRITER = { "writer.js": "require('fs').writeFileSync('made.txt', ''); console.log('wrote', process.argv[2]);" };

describe("a trial run", needs("bwrap"), () => {
  it("is offered once or for the rest of planning, and keeps nothing", async () => {
    const wanted = [/view, once/, /view for the rest/, /^Deny$/, /^Deny$/];
    const write = (word) => bash(`node writer.js ${word}`);
    const pi = await newSession({
      script: [write(1), write(2), write(`"it's 3"`), "ok", write(4), "ok", write(5)],
      onUi: ({ options }) => {
        const pattern = wanted.shift();
        return { value: options.find((option) => pattern.test(option)) };
      },
    });
    writeFiles(pi.cwd, WRITER);
    const results = toolResultsOf(await pi.prompt("try it")).map(({ text }) => text);
    expect(results.map((text) => text.split("\n")[0])).toEqual(["wrote 1", "wrote 2", "wrote it's 3"]);
    for (const text of results) expect(text).toMatch(NOTICE);
    expect(existsSync(join(pi.cwd, "made.txt"))).toBe(false);
    expect(JSON.stringify(pi.requests.at(-1))).not.toContain("bwrap");

    await pi.prompt("/plan");
    await pi.prompt("/plan");
    expect(toolResultsOf(await pi.prompt("again"))[0].text).toContain("did not allow");
    configure(pi, { trialRuns: "off" });
    expect(uiRequests(await pi.prompt("again"), "select")[0].options.join()).not.toMatch(/trial/i);
  });

  it("asks an RPC client nothing when it is always on", async () => {
    const pi = await newSession({ script: [bash("node writer.js 1")] });
    writeFiles(pi.cwd, WRITER);
    configure(pi, { trialRuns: "always" });
    const events = await pi.prompt("try it");
    expect(toolResultsOf(events)[0].text).toMatch(/^wrote 1[\s\S]*no network/);
    expect(uiRequests(events, "select")).toEqual([]);
    expect(existsSync(join(pi.cwd, "made.txt"))).toBe(false);
  });

  it("asks nothing in print mode or a terminal when it is always on", needs("tmux"), async () => {
    const script = [bash("node writer.js 1"), "Printed.", bash("node writer.js 2"), "Shown."];
    const sandbox = await createSandbox({ cwd: testRepo(WRITER), script });
    configure(sandbox, { trialRuns: "always" });
    await runPi({ sandbox, packages: ["pi-plan"], args: ["--plan"], mode: "print" });
    expect(allText(sandbox.requests[1])).toMatch(/wrote 1[\s\S]*nothing that it wrote was kept/);
    const pi = await startTerminal({ sandbox, packages: ["pi-plan"], args: ["--plan", "try it"] });
    expect(await pi.waitFor("Shown.")).toMatch(/\$ node writer\.js 2[\s\S]*wrote 2[\s\S]*throw-away view/);
    expect(existsSync(join(pi.cwd, "made.txt"))).toBe(false);
  });

  it("needs no UI when it is always on, and lifts no block", async () => {
    let visits = 0;
    const origin = await serve((_request, _body, response) => response.end(String(++visits)));
    const cwd = testRepo({ ...WRITER, "long.js": "for (let n = 0; n < 5000; n++) console.log('ok', n);" });
    const rows = [
      [bash("node writer.js 1 && ls; exit 3"), /wrote 1[\s\S]*made\.txt[\s\S]*code 3[\s\S]*no network/],
      [bash(`node -e "fetch('${origin}').catch((error) => console.log(error.cause.code))"`), /ECONNREFUSED/],
      [bash("node long.js"), NOTICE],
      [
        { tool: "codemode", args: { code: 'return tools.bash({ command: "node writer.js 2" });' } },
        /wrote 2[\s\S]*no network/,
      ],
      [bash("touch made.txt"), /^Blocked/],
      [bash("ls"), /^long\.js\nwriter\.js\n?$/],
    ];
    const sandbox = await createSandbox({
      cwd,
      script: rows.map(([call]) => call),
      settings: { defaultTools: ["bash", "codemode"] },
    });
    configure(sandbox, { trialRuns: "always" });
    // In this order, the reducer replaces a long result after the notice was added to it.
    const { requests } = await runPi({ sandbox, packages: ["pi-plan", "pi-io-tools"], args: ["--plan"] });
    const results = requests.at(-1).messages.filter(({ role }) => role === "tool");
    expect(results.map(messageText)).toEqual(rows.map(([, text]) => expect.stringMatching(text)));
    expect(allText(requests[0])).toContain("run in a throw-away view");
    expect([visits, git(cwd, "status", "--porcelain", "--ignored")]).toEqual([0, ""]);
  });
});

it("asks as before where there is no sandbox, and says why", async () => {
  const tools = testdir();
  writeFileSync(join(tools, "bwrap"), "#!/bin/sh\necho 'No permissions to create a namespace' >&2\nexit 1\n", {
    mode: 0o755,
  });
  const env = { PATH: `${tools}${delimiter}${process.env.PATH}` };
  const turn = [bash("node writer.js"), "ok"];
  const sandbox = await createSandbox({ cwd: testRepo(WRITER), env, script: [...turn, ...turn] });
  configure(sandbox, { trialRuns: "always" });
  const { toolResults, stderr, cwd } = await runPi({ sandbox, packages: ["pi-plan"], args: ["--plan"] });
  expect(toolResults[0].text).toMatch(/^Denied in plan mode/);
  expect(stderr).toContain("Trial runs are not possible");
  expect(existsSync(join(cwd, "made.txt"))).toBe(false);

  const onUi = () => ({ value: "Allow once" });
  const pi = await startRpc({ sandbox, packages: ["pi-plan"], args: ["--plan"], onUi });
  const [dialog] = uiRequests(await pi.prompt("try it"), "select");
  expect(dialog.options.join()).not.toMatch(/trial/i);
  expect(existsSync(join(cwd, "made.txt"))).toBe(true);
});
