import { homedir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import {
  displayPath,
  joinArguments,
  oneLine,
  plainText,
  resolveUserPath,
  splitArguments,
  trustsProject,
  whyUntrusted,
} from "pi-workbench-core/host";
import { createSandbox, needs, runPi, startRpc, startTerminal, testdir } from "pi-workbench-tooling/testkit";
import { describe, expect, it, onTestFinished, vi } from "vitest";

const extensions = [join(import.meta.dirname, "fixtures/output-extension.ts")];
const SAID = "headline\nred \\x1b[31m";

describe("showOutput", () => {
  it("prints to standard output, however much there is, and an error to standard error with its status", async () => {
    const run = await runPi({ extensions, mode: "print", prompt: ["/say", "/flood", "/fail"] });
    expect(run.stdout === `${SAID}\n${"line\n".repeat(400_000)}\n`).toBe(true);
    expect(run).toMatchObject({ code: 3, stderr: "it broke\n" });
  });

  it("emits a versioned entry in JSON mode", async () => {
    const { events, code } = await runPi({ extensions, prompt: "/say" });
    const { entry } = events.find((event) => event.type === "entry_appended");
    expect(entry.data).toEqual({ version: 1, level: "info", text: SAID, data: { count: 2 } });
    expect(code).toBe(0);
  });

  it("notifies in RPC mode, and gives the model only its own part, never in the middle of a run", async () => {
    const readAfterSaying = async () => {
      await pi.send({ type: "prompt", message: "/say" });
      return { tool: "read", args: { path: "none" } };
    };
    const pi = await startRpc({ extensions, script: [readAfterSaying] });
    expect(await pi.prompt("/say")).toContainEqual(expect.objectContaining({ method: "notify", message: SAID }));
    expect(pi.requests).toHaveLength(0);
    for (const prompt of ["/fail", "one", "two"]) await pi.prompt(prompt);
    expect(pi.requests.map((request) => JSON.stringify(request).match(/for the model/g).length)).toEqual([1, 1, 2]);
    expect(JSON.stringify(pi.requests)).not.toContain("headline");
    expect((await pi.close()).code).toBe(0);
  });
});

it("loads lazy modules whole when their imports overlap", async () => {
  expect((await runPi({ extensions, mode: "print", prompt: "/load" })).stdout).toBe("function,function,function\n");
});

describe("a project whose only resource is a package's settings", () => {
  const project = () => testdir({ ".pi/probe/settings.json": '{"value": "own"}' });
  const always = { "settings.json": '{"defaultProjectTrust": "always"}' };

  it.each([
    [{}, [], /not trusted by a saved decision.* Run \/trust/],
    [{}, ["--approve"], undefined],
    [always, [], undefined],
    [always, ["--no-approve"], /started with --no-approve/],
    [{ ...always, "trust.json": '{"/": false}' }, [], /Run \/trust/],
  ])("counts as trusted only where the user has said so: %j %j", (files, flags, why) => {
    vi.stubEnv("PI_CODING_AGENT_DIR", testdir(files));
    const { argv } = process;
    process.argv = ["node", "pi", ...flags];
    onTestFinished(() => {
      process.argv = argv;
      vi.unstubAllEnvs();
    });
    const ctx = { cwd: project(), isProjectTrusted: () => !flags.includes("--no-approve") };
    expect(trustsProject(ctx)).toBe(!why);
    if (why) expect(whyUntrusted(ctx)).toMatch(why);
  });

  it("is named in the transcript, and read after the way out", needs("tmux"), async () => {
    const sandbox = await createSandbox({ cwd: project() });
    const terminal = await startTerminal({ sandbox, extensions });
    await terminal.submit("/say");
    expect(await terminal.waitFor("headline")).toContain("red \\x1b[31m");
    await terminal.submit("/setting");
    expect(await terminal.waitFor("value is default")).toContain("settings.json is ignored because");
    await terminal.submit("/trust");
    await terminal.waitFor("→   Trust");
    await terminal.press("Enter");
    await terminal.waitFor("Saved trust decision: trusted");
    await terminal.close();
    expect((await runPi({ sandbox, extensions, mode: "print", prompt: "/setting" })).stdout).toBe("value is own\n");
  });
});

it("runs turns of the user's agent, and says how each ended", async () => {
  const { stdout } = await runPi({
    extensions,
    mode: "print",
    prompt: ["/turn work", "/turn fail", "/turn cancel"],
    script: [{ tool: "ls" }, "Finished", { status: 400, message: "No credit" }],
  });
  expect(stdout.split("\n", 3).map((line) => JSON.parse(line))).toMatchObject([
    { status: "finished", text: "Finished", output: 20 },
    { status: "interrupted", cause: "model-failed", reason: expect.stringContaining("No credit") },
    { status: "interrupted", cause: "cancelled" },
  ]);
});

describe("splitArguments", () => {
  it.each([
    ["", []],
    [`a  "b c" 'd "e"' ""`, ["a", "b c", 'd "e"', ""]],
    [String.raw`--file="my file.ts" a\ b it\'s`, ["--file=my file.ts", "a b", "it's"]],
    [String.raw`C:\src\a.ts $HOME *`, [String.raw`C:\src\a.ts`, "$HOME", "*"]],
  ])("splits %s", (input, words) => expect(splitArguments(input)).toEqual(words));

  it("refuses an unclosed quote", () => expect(() => splitArguments('a "b')).toThrow('unclosed " quote'));

  it("undoes joinArguments", () => {
    const word = fc.string({ unit: fc.constantFrom("a", " ", "\\", '"', "'", "\n", "語") });
    fc.assert(
      fc.property(fc.array(word), (words) => void expect(splitArguments(joinArguments(words))).toEqual(words)),
      { seed: 1 },
    );
  });
});

it("makes outside text harmless", () => {
  expect(plainText("a\x1b]0;x\x07\r\n\tb\u202e\x9b")).toBe("a\\x1b]0;x\\x07\n\tb\\u202e\\x9b");
  expect(oneLine("a\nb")).toBe("a\\nb");
  expect(oneLine("ab😀😀😀", 6)).toBe("ab😀…");
});

it("resolves and shows paths", () => {
  const cwd = testdir({ "@scope/a.ts": "" });
  expect(resolveUserPath(cwd, "@src/a.ts")).toBe(join(cwd, "src/a.ts"));
  expect(resolveUserPath(cwd, "@scope/new.ts")).toBe(join(cwd, "@scope/new.ts"));
  expect(resolveUserPath(cwd, "@~/a")).toBe(join(homedir(), "a"));
  expect(displayPath(cwd, join(cwd, "..a/b"))).toBe("..a/b");
  expect(displayPath(cwd, `${cwd}-other`)).toBe(`${cwd}-other`);
});
