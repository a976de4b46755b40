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
} from "pi-workbench-core/host";
import { createSandbox, hasTerminal, runPi, startRpc, startTerminal, testdir } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";

const extensions = [join(import.meta.dirname, "fixtures/output-extension.ts")];
const SAID = "headline\nred \\x1b[31m";

describe("showOutput", () => {
  it("prints to standard output, however much there is", async () => {
    const run = await runPi({ extensions, mode: "print", prompt: ["/say", "/flood"] });
    expect(run.stdout === `${SAID}\n${"line\n".repeat(400_000)}\n`).toBe(true);
    expect(run).toMatchObject({ code: 0, stderr: "" });
  });

  it("prints an error to standard error and sets the exit status", async () => {
    expect(await runPi({ extensions, mode: "print", prompt: "/fail" })).toMatchObject({
      code: 3,
      stdout: "",
      stderr: "it broke\n",
    });
  });

  it("emits a versioned entry in JSON mode", async () => {
    const { events } = await runPi({ extensions, prompt: "/say" });
    const { entry } = events.find((event) => event.type === "entry_appended");
    expect(entry.data).toEqual({ version: 1, level: "info", text: SAID, data: { count: 2 } });
  });

  it("notifies in RPC mode, and gives the model only its own part", async () => {
    const pi = await startRpc({ extensions });
    expect(await pi.prompt("/say")).toContainEqual(expect.objectContaining({ method: "notify", message: SAID }));
    expect(pi.requests).toHaveLength(0);
    await pi.prompt("/fail");
    await pi.prompt("go");
    expect(JSON.stringify(pi.requests)).toContain("for the model");
    expect(JSON.stringify(pi.requests)).not.toContain("headline");
    expect((await pi.close()).code).toBe(0);
  });

  it("keeps the model's part for the next prompt while the agent is at work", async () => {
    const readAfterSaying = async () => {
      await pi.send({ type: "prompt", message: "/say" });
      return { tool: "read", args: { path: "none" } };
    };
    const pi = await startRpc({ extensions, script: [readAfterSaying] });
    await pi.prompt("one");
    await pi.prompt("two");
    expect(pi.requests.map((request) => JSON.stringify(request).includes("for the model"))).toEqual([
      false,
      false,
      true,
    ]);
  });

  it.skipIf(!hasTerminal())("draws in the transcript (needs tmux)", async () => {
    const terminal = await startTerminal({ extensions });
    await terminal.submit("/say");
    expect(await terminal.waitFor("headline")).toContain("red \\x1b[31m");
    await terminal.close();
  });
});

it("loads lazy modules whole when their imports overlap", async () => {
  expect((await runPi({ extensions, mode: "print", prompt: "/load" })).stdout).toBe("function,function,function\n");
});

describe("a project whose only resource is a package's settings", () => {
  const project = () => testdir({ ".pi/probe/settings.json": '{"value": "own"}' });
  const settingIn = async (options) =>
    (await runPi({ ...options, extensions, mode: "print", prompt: "/setting" })).stdout;

  it("counts as trusted only where the user has said so", async () => {
    const cwd = project();
    const [unasked, approved, refused, always] = await Promise.all([
      settingIn({ cwd }),
      settingIn({ cwd, args: ["--approve"] }),
      settingIn({ cwd, args: ["--no-approve"], settings: { defaultProjectTrust: "always" } }),
      settingIn({ cwd, settings: { defaultProjectTrust: "always" } }),
    ]);
    expect(unasked).toMatch(/^value is default\n.*probe.settings.json is ignored because .* Run \/trust/);
    expect(refused).toMatch(/^value is default\n.* started with --no-approve/);
    expect([approved, always]).toEqual(["value is own\n", "value is own\n"]);
  });

  it.skipIf(!hasTerminal())("is read once the way out has been followed (needs tmux)", async () => {
    const sandbox = await createSandbox({ cwd: project() });
    const terminal = await startTerminal({ sandbox, extensions });
    await terminal.submit("/trust");
    await terminal.waitFor("→   Trust");
    await terminal.press("Enter");
    await terminal.waitFor("Saved trust decision: trusted");
    await terminal.close();
    expect(await settingIn({ sandbox })).toBe("value is own\n");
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
