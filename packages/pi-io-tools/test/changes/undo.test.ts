import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  createSandbox,
  messageText,
  needs,
  runPi,
  startTerminal,
  testdir,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { commit } from "../../src/changes/commit.ts";
import { planUndo } from "../../src/changes/undo.ts";
import { forgetSteps, hasSteps, keepForUndo, stepsOf } from "../../src/changes/undo-store.ts";
import { undoDirectory } from "../../src/files/locations.ts";
import { anchorsIn, bench } from "../harness.ts";

const packages = ["pi-io-tools"];
const call = (tool, args) => ({ tool, args });
const edit = (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] });
let prompts = 0;

function undoable(files) {
  const tools = bench(files);
  const key = `${Date.now()}-p${prompts++}`;
  tools.call.undoKey = key;
  const undo = async () => {
    const { changes, left } = planUndo(stepsOf(key), tools.cwd);
    await commit(changes, { ledger: tools.call.ledger });
    forgetSteps(key);
    return Object.fromEntries(left);
  };
  return { ...tools, undo };
}

test("every byte comes back, new files and their folders go, and anchors keep working", async () => {
  const binary = Buffer.from([0, 255, 254]);
  const tools = undoable({ "a b.txt": "\uFEFFone\r\ntwo\r\nthree", binary });
  const anchors = anchorsIn(await tools.read("a b.txt"));
  await tools.edit("a b.txt", { oldText: "one", newText: "zero\n1" });
  await tools.edit("a b.txt", { oldText: "two", newText: "2" });
  await tools.write("binary", "text", { exact: true });
  await tools.write("x/y/new.txt", "1");
  await tools.write("x/y/new.txt", "2");
  expect(await tools.undo()).toEqual({});
  expect(tools.text("a b.txt")).toBe("\uFEFFone\r\ntwo\r\nthree");
  expect(readFileSync(join(tools.cwd, "binary"))).toEqual(binary);
  expect(readdirSync(tools.cwd)).toEqual(["a b.txt", "binary"]);
  await tools.edit("a b.txt", { op: "replace", anchor: anchors[3], text: "3" });
  expect(tools.text("a b.txt")).toBe("\uFEFFone\r\ntwo\r\n3");
});

test("nothing that someone else wrote is lost, and each such file is named", async () => {
  const tools = undoable({ since: "a\n", between: "a\n", large: "a\n".padEnd(9 * 1024 * 1024, "x") });
  for (const path of ["since", "between", "large"]) await tools.edit(path, { oldText: "a", newText: "b" });
  await tools.write("made", "a\n");
  tools.put({ since: "theirs\n", between: "b\ntheirs\n", made: "theirs\n" });
  await tools.edit("between", { oldText: "b", newText: "c" });
  expect(await tools.undo()).toEqual({
    since: "it has changed since",
    made: "it has changed since",
    between: "only its later edits are undone, since something else changed it in between",
    large: "its old content was too large to keep",
  });
  expect(["since", "between", "made"].map(tools.text)).toEqual(["theirs\n", "b\ntheirs\n", "theirs\n"]);
});

test("the store keeps 200 prompts and 30 days, and refuses a newer format", () => {
  const steps = [{ kind: "write", real: "/a", before: null, after: "x" }];
  keepForUndo("1000-old", steps);
  for (let index = 0; index < 210; index++) keepForUndo(`${Date.now() + index}-k`, steps);
  expect(readdirSync(undoDirectory())).toHaveLength(200);
  expect(hasSteps("1000-old")).toBe(false);
  writeFiles(undoDirectory(), { "1-new/1.json": '{"version":2}' });
  expect(() => stepsOf("1-new")).toThrow(/newer release/);
});

test("through Pi, it goes back a prompt at a time, after a restart too, and tells the model", async () => {
  const cwd = testdir({ "a.txt": "one\n" });
  const script = [
    edit("a.txt", "one", "two"),
    "done",
    [
      edit("a.txt", "two", "three"),
      call("write", { path: "b.txt", content: "b" }),
      call("bash", { command: "touch c" }),
    ],
    "done",
  ];
  const args = ["--session", join(testdir(), "session.jsonl")];
  const first = await runPi({ packages, cwd, script, args, session: true, prompt: ["first", "second", "/undo-edits"] });
  expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("two\n");
  expect(readdirSync(cwd)).toEqual(["a.txt", "c"]);

  const env = { PI_CODING_AGENT_DIR: first.agentDir };
  const prompt = ["/undo-edits", "/undo-edits"];
  const second = await runPi({ packages, cwd, args, env, session: true, mode: "print", prompt });
  expect(second.stdout).toMatchInlineSnapshot(`
    "Undid the edits for "first": 1 change.
    Restored a.txt
    What shell commands changed is not covered.
    Nothing to undo: no write of the file tools is on record for this session. What shell commands changed is not covered.
    "
  `);
  expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("one\n");
  expect(readFileSync(args[1], "utf8")).toMatch(/"custom_message".*The user ran \/undo-edits.*Deleted b\.txt/);
});

test("through Pi, a file that has changed since is left alone and named, and the store is bounded", async () => {
  const cwd = testdir({ "a.txt": "one\n", "b.txt": "one\n" });
  const script = [
    [edit("a.txt", "one", "two"), edit("b.txt", "one", "two")],
    call("bash", { command: "echo theirs >> b.txt" }),
  ];
  const sandbox = await createSandbox({ cwd, script });
  const store = join(sandbox.agentDir, "io-tools/undo");
  const recent = Array.from({ length: 210 }, (_, index) => `${Date.now() - 60_000 - index}-earlier`);
  writeFiles(store, Object.fromEntries(recent.map((key) => [`${key}/1.json`, '{"version":1,"steps":[]}'])));
  const { stdout, requests } = await runPi({ packages, sandbox, mode: "print", prompt: ["go", "/undo-edits", "next"] });
  const told = "1 change, 1 left alone.\nLeft alone: b.txt (it has changed since)\nRestored a.txt";
  expect(stdout).toContain(told);
  expect(requests.at(-1).messages.map(messageText).join("\n")).toContain(told);
  expect(["a.txt", "b.txt"].map((name) => readFileSync(join(cwd, name), "utf8"))).toEqual(["one\n", "two\ntheirs\n"]);
  // The prompt that was undone made the 200th.
  expect(readdirSync(store).sort()).toEqual(recent.slice(0, 199).sort());
});

test("in a terminal it asks first", needs("tmux"), async () => {
  const cwd = testdir();
  const terminal = await startTerminal({
    packages,
    cwd,
    script: [call("write", { path: "n", content: "" }), "finished"],
  });
  await terminal.submit("go");
  await terminal.waitFor("finished");
  await terminal.submit("/undo-edits");
  const screen = await terminal.waitFor(/Delete n[\s\S]*shell commands[\s\S]*Cancel/);
  if (process.env.SHOW) console.log(screen);
  expect(existsSync(join(cwd, "n"))).toBe(true);
  await terminal.press("Down", "Enter");
  await terminal.waitFor("Deleted n");
  expect(existsSync(join(cwd, "n"))).toBe(false);
});
