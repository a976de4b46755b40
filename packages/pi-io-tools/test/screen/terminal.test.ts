import { readFileSync } from "node:fs";
import { join } from "node:path";
import { needs, startTerminal, testdir, waitUntil } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { numbered } from "../harness.ts";

const packages = ["pi-io-tools"];

describe("on screen", needs("tmux"), () => {
  test("results are collapsed, highlighted and safe, and edits are coloured diffs", async () => {
    const cwd = testdir({ "a.ts": "export const hidden = 1;\nlet b = 2;\n", "e.txt": "\x1b[2Jescape\n" });
    const script = [
      { tool: "read", args: { path: "a.ts" } },
      // Beside reasoning, the result leaves the content to the call, and the screen must still show it.
      [{ thinking: "hm" }, { tool: "write", args: { path: "n.txt", content: numbered(30) } }],
      { tool: "grep", args: { pattern: "escape|let b" } },
      { tool: "edit", args: { path: "a.ts", edits: [{ oldText: "= 2", newText: "= (3" }] } },
      { tool: "edit", args: { path: "a.ts", edits: [{ op: "delete", anchor: "1:000" }] } },
      "finished",
    ];
    const terminal = await startTerminal({ packages, cwd, script, rows: 150 });
    await terminal.submit("go");
    const screen = await terminal.waitFor("finished");
    if (process.env.SHOW) console.log(screen);
    expect(screen).toMatch(
      /read a\.ts *\n[\s\S]*write n\.txt[\s\S]*20 more lines[\s\S]*\\x1b\[2Jescape[\s\S]*-2 let b = 2;\s+\+2 let b = \(3;\s+Warning: new syntax error[\s\S]*is refused/,
    );
    expect(screen.slice(0, screen.indexOf("write n.txt"))).not.toContain("hidden");
    const coloured = (await terminal.screen({ colour: true })).split("\n");
    const colourBefore = (text) => coloured.find((line) => line.includes(text))?.split(text)[0];
    expect(colourBefore("-2 ")).not.toBe(colourBefore("+2 "));
    expect(coloured.some((line) => /m *let.\[/.test(line))).toBe(true);
    await terminal.press("C-o");
    await terminal.waitFor(/ 1 export const hidden[\s\S]*line 30/);
  });

  test("refactorings and an overwriting write show diffs, and no hash or advice is on screen", async () => {
    const cwd = testdir({
      "a.ts": "export const foo = 1;\n",
      "b.ts": 'import { foo } from "./a";\nfoo.toFixed();\n',
      n: "a.ts\n",
    });
    const script = [
      { tool: "rename", args: { path: "a.ts", name: "foo", newName: "bar" } },
      { tool: "move", args: { from: "a.ts", to: "lib/c.ts", apply: true } },
      { tool: "rewrite", args: { pattern: "$A.toFixed()", replacement: "$A.trim()", apply: true } },
      { tool: "write", args: { path: "n", content: "new\n" } },
      "finished",
    ];
    const terminal = await startTerminal({ packages, cwd, script, rows: 100, columns: 80 });
    await terminal.submit("go");
    const screen = await terminal.waitFor("finished");
    if (process.env.SHOW) console.log(screen);
    expect(screen).toMatch(
      /-1 export const foo[\s\S]*\+1 import \{ foo \} from ".\/lib\/c"[\s\S]*a\.ts → lib\/c\.ts[\s\S]*old path[\s\S]*\+2 foo\.trim[\s\S]*error: Property 'trim'[\s\S]*-1 a\.ts\s+\+1 new/,
    );
    expect(screen).not.toMatch(/\d:[0-9a-f]{3}\b|apply: true/);
  });

  test("the settings editor saves sparse overrides, and switching the tools off takes effect", async () => {
    const terminal = await startTerminal({ packages, script: ["finished"], rows: 40 });
    const saved = () => JSON.parse(readFileSync(join(terminal.agentDir, "io-tools/settings.json"), "utf8"));
    await terminal.submit("/io-tools-settings global");
    const screen = await terminal.waitFor(/fileTools\.enabled +true/);
    if (process.env.SHOW) console.log(screen);
    await terminal.press("Enter");
    await terminal.waitFor(/fileTools\.enabled +false \*/);
    await terminal.type("defaultMaxLines");
    await terminal.press("Enter");
    await terminal.waitFor("an empty value inherits");
    await terminal.type("0");
    await terminal.press("Enter");
    await terminal.waitFor("must be a whole number");
    await terminal.press("BSpace", "4", "0", "0", "Enter");
    await terminal.waitFor(/defaultMaxLines +400 \*/);
    expect(saved()).toEqual({ fileTools: { enabled: false, read: { defaultMaxLines: 400 } } });
    await terminal.press("Escape");
    await terminal.waitFor(/Reloaded/);
    await terminal.submit("go");
    const request = await waitUntil(() => terminal.requests[0]);
    expect(JSON.stringify(request.tools)).not.toMatch(/LINE:HASH|"refs"/);
  });
});
