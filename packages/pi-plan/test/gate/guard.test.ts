import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import {
  createSandbox,
  packageDirectory,
  REPO_ROOT,
  runPi,
  testdir,
  testRepo,
  toolResultsOf,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { bash, fixture, uiRequests } from "../helpers.ts";
import { sharePi } from "../shared-pi.ts";

const newSession = sharePi({ extensions: [fixture("other-tools.ts")] });
const PLANNING = { packages: ["pi-plan"], extensions: [fixture("other-tools.ts")], args: ["--plan"] };
const parallel = (...uses) => ({
  tool: "multi_tool_use.parallel",
  args: { tool_uses: uses.map(({ tool, args }) => ({ recipient_name: `functions.${tool}`, parameters: args ?? {} })) },
});
const settingsIn = (settings) => ({ "plan/settings.json": JSON.stringify(settings) });

describe("the gate in a real Pi", () => {
  it("enforces every kind of call with no UI", async () => {
    const denied = /^Denied in plan mode: .* no UI/;
    const rows = [
      [{ tool: "read", args: { path: "a.txt" } }, /one => two/],
      [{ tool: "ls", args: {} }, /a\.txt/],
      [bash("cd . && grep '=>' a.txt 2>/dev/null | head"), /one => two/],
      [{ tool: "serena_find_symbol" }, /^ran$/],
      [{ tool: "read_symbol" }, /^ran$/],
      [{ tool: "ast_grep_replace" }, /^ran$/],
      [{ tool: "ast_grep_replace", args: { apply: true } }, /^Blocked/],
      [{ tool: "lens_diagnostic_mark" }, denied],
      [bash('sed -n "$(grep -n two a.txt | cut -d: -f1),+22p" a.txt'), /one => two/],
      [bash("npm config get fund"), /^true/],
      [bash("npm config set fund false"), /^Blocked/],
      [bash(`git ls-remote --heads '${testRepo()}'`), /^[0-9a-f]{40}\trefs\/heads\/main/],
      [{ tool: "web_search" }, /"active":true/],
      [{ tool: "owned", args: { effect: "read" } }, /^ran$/],
      [parallel(bash("ls"), { tool: "read" }), /^ran$/],
      [{ tool: "write", args: { path: "b.txt", content: "x" } }, /^Blocked in plan mode: write makes changes/],
      [{ tool: "edit", args: { path: "a.txt", edits: [{ oldText: "one", newText: "1" }] } }, /^Blocked/],
      [bash("ls && touch c.txt"), /^Blocked in plan mode: touch makes changes, in `touch c.txt`/],
      [{ tool: "serena_rename_symbol" }, /^Blocked/],
      [{ tool: "owned", args: { effect: "write" } }, /^Blocked in plan mode: its owner says so/],
      [parallel(bash("ls"), { tool: "deploy" }, parallel(bash("touch d.txt"))), /^Blocked.*touch/],
      [bash("node -p 1"), denied],
      [{ tool: "powershell", args: { command: "Get-Date" } }, denied],
      [{ tool: "deploy" }, denied],
      [{ tool: "owned", args: { effect: "unknown" } }, denied],
      [{ tool: "owned", args: {} }, denied],
      [{ tool: "code_search", args: { effect: "unknown" } }, denied],
      [{ tool: "code_search", args: { effect: "write" } }, /^Blocked/],
      [{ tool: "web_fetch" }, denied],
      [{ tool: "ask_plan_question", args: { question: "Which?", options: ["a"] } }, /no UI/],
      [parallel({ tool: "read" }, { tool: "deploy" }), denied],
      [{ tool: "multi_tool_use.parallel", args: { tool_uses: [null] } }, denied],
    ];
    const cwd = testdir({ "a.txt": "one => two\n" });
    const settings = { defaultTools: ["read", "bash", "edit", "write", "powershell"] };
    const { toolResults } = await runPi({ ...PLANNING, cwd, settings, script: rows.map(([call]) => call) });
    expect(toolResults.map(({ text }) => text)).toEqual(rows.map(([, text]) => expect.stringMatching(text)));
    expect(readdirSync(cwd)).toEqual(["a.txt"]);
    expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("one => two\n");
  });

  it("gates each call of a codemode script, MCP calls included", async () => {
    const code = `for (const call of [
      () => tools.bash({ command: "echo looked" }),
      () => tools.bash({ command: "touch a.txt" }),
      () => tools.write({ path: "b.txt", content: "x" }),
      () => tools.mcp__notes__lookup({}),
      () => tools.mcp__notes__store({}),
    ]) await call().catch(() => {});`;
    const sandbox = await createSandbox({
      script: [{ tool: "codemode", args: { code } }],
      settings: { defaultTools: ["bash", "write", "codemode"] },
    });
    writeFiles(sandbox.agentDir, {
      "mcp.json": JSON.stringify({ mcpServers: { notes: { command: "node", args: [fixture("mcp-server.mjs")] } } }),
      ...settingsIn({ readOnlyTools: ["mcp__notes__look*"] }),
    });
    const { toolResults } = await runPi({ ...PLANNING, sandbox });
    expect(toolResults.slice(0, 5).map(({ text }) => text)).toEqual(
      [/looked/, /^Blocked/, /^Blocked/, /lookup ran/, /^Denied/].map((text) => expect.stringMatching(text)),
    );
    expect(readdirSync(sandbox.cwd)).toEqual([]);
  });

  it("asks, and remembers an exact command only until planning ends", async () => {
    const choices = [0, 2, 1, undefined, 1, 2];
    const [one, two] = [bash("node -p 1"), bash("node -p 2")];
    const pi = await newSession({
      script: [one, one, one, one, two, { tool: "deploy" }, { tool: "deploy" }, "ok", one],
      onUi: ({ options }) => {
        const index = choices.shift();
        return index === undefined ? undefined : { value: options[index] };
      },
    });
    const first = await pi.prompt("look");
    expect(toolResultsOf(first).map(({ isError }) => isError)).toEqual([false, true, false, false, true, false, false]);
    expect(uiRequests(first, "select")[0]?.title).toMatch(/node -p 1\n\nIt may have side effects/);
    await pi.prompt("/plan");
    await pi.prompt("/plan");
    expect(toolResultsOf(await pi.prompt("again"))[0]?.text).toMatch(/did not allow/);
    expect(choices).toEqual([]);
  });

  it("passes on the user's reason, and allows a prefix but no write behind it", async () => {
    const choices = [/say why/, /prefix.*: node probe.js$/, /^Deny$/];
    const probe = (rest) => bash(`node probe.js ${rest}`);
    const pi = await newSession({
      script: [probe(1), probe(2), probe("3 | head"), probe("> out"), probe("&& node -p 1 && node -p 2")],
      onUi: ({ method, options }) => {
        if (method === "input") return { value: "Read the file instead." };
        const wanted = choices.shift();
        return { value: options.find((option) => wanted.test(option)) };
      },
    });
    writeFiles(pi.cwd, { "probe.js": "console.log('probed', process.argv[2]);" });
    const events = await pi.prompt("look");
    expect(toolResultsOf(events).map(({ text }) => text)).toEqual(
      [/and said: Read the file instead\./, /probed 2/, /probed 3/, /^Blocked/, /did not allow/].map((text) =>
        expect.stringMatching(text),
      ),
    );
    expect(uiRequests(events, "select").at(-1).options.join()).not.toContain("prefix");
  });

  it("asks about a sub-agent tool even where the first release let the user allow it for good", async () => {
    const pi = await newSession({ script: [{ tool: "deploy" }, { tool: "deploy", args: { agent: "worker" } }] });
    const data = { version: 1, planning: true, allowed: ["deploy"], borrowedTools: [] };
    await pi.prompt(`/append ${JSON.stringify({ customType: "pi-plan:mode", data })}`);
    await pi.prompt("/reload-now");
    expect(toolResultsOf(await pi.prompt("go")).map(({ isError }) => isError)).toEqual([false, true]);
  });

  it("takes additions from the user's settings and a trusted project's, and names a file that it ignores", async () => {
    const calls = [bash("node -p 1"), { tool: "lookup_ticket" }, { tool: "write", args: { path: "a", content: "" } }];
    const turn = [...calls, { tool: "deploy" }, "ok"];
    const pi = await newSession({ script: [...turn, ...turn, bash("node -p 1"), bash("ls")] });
    writeFiles(pi.agentDir, settingsIn({ readOnlyCommands: ["node -p"], readOnlyTools: ["lookup_*", "write"] }));
    writeFiles(join(pi.cwd, ".pi"), settingsIn({ readOnlyTools: ["deploy"] }));
    const refusals = async () => toolResultsOf(await pi.prompt("go")).map(({ isError }) => isError);
    expect(await refusals()).toEqual([false, false, true, true]);
    writeFiles(pi.agentDir, { "trust.json": JSON.stringify({ [pi.cwd]: true }) });
    expect(await refusals()).toEqual([false, false, true, false]);
    writeFiles(pi.agentDir, { "plan/settings.json": '{\n"readOnlyCommands": ["node"' });
    expect(await refusals()).toEqual([true, false]);
    expect(uiRequests(pi.events, "notify").map(({ message }) => message)).toEqual([
      expect.stringContaining("Plan mode is on"),
      expect.stringMatching(/\.pi.plan.settings\.json is ignored because .*Run \/trust/),
      expect.stringMatching(/settings\.json: line 2 .* The whole file is ignored/),
    ]);
  });

  it("holds in a session of a later format, and when the rest of the package cannot be loaded", async () => {
    const copy = testdir();
    const source = join(packageDirectory("pi-plan"), "src");
    cpSync(source, join(copy, "src"), { recursive: true, filter: (path) => !path.endsWith("planner.ts") });
    symlinkSync(join(REPO_ROOT, "node_modules"), join(copy, "node_modules"), "junction");
    const { toolResults, cwd } = await runPi({
      extensions: [join(copy, "src/index.ts"), fixture("session-tools.ts")],
      prompt: [
        '/append { "customType": "pi-plan:mode", "data": { "version": 2, "planning": true } }',
        "/reload-now",
        "go",
      ],
      script: [bash("touch a.txt")],
    });
    expect(toolResults).toMatchObject([{ isError: true }]);
    expect(readdirSync(cwd)).toEqual([]);
  });
});
