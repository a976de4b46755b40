import { chmodSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { initTheme } from "@earendil-works/pi-coding-agent";
import { KeybindingsManager, TUI_KEYBINDINGS } from "@earendil-works/pi-tui";
import { diffLines, markdownLines, openInEditor } from "pi-workbench-core/ui";
import { needs, startRpc, startTerminal, testdir } from "pi-workbench-tooling/testkit";
import { describe, expect, test, vi } from "vitest";
import { editorArguments } from "../src/ui/editor.ts";
import { createNavigator, type FindingList, initialState, restoredState } from "../src/ui/navigator/index.ts";

describe("the progress view", () => {
  const extensions = [join(import.meta.dirname, "fixtures/progress-extension.ts")];

  test("reaches an RPC client as a widget or a status, and is cleared", async () => {
    const rpc = await startRpc({ extensions });
    await rpc.prompt("/work");
    await rpc.prompt("/work footer");
    const shown = (method, field) => rpc.events.filter((event) => event.method === method).map((event) => event[field]);
    expect(shown("setWidget", "widgetLines")).toEqual([["Working", "one\\x1b[2J", "two"], undefined]);
    expect(shown("setStatus", "statusText")).toEqual(["Working", "Working · one\\x1b[2J · two", undefined]);
    expect(shown("notify", "message")).toEqual(["Ended: finished", "Ended: finished"]);
  });

  test("in a terminal keeps typing, stops at Esc, and gives way to dialogs and an editor", needs("tmux"), async () => {
    const tools = testdir({
      "my tools/vim": '#!/bin/sh\necho "Editing $1 $(basename "$2")"; read -r status; exit $status',
    });
    chmodSync(join(tools, "my tools/vim"), 0o755);
    const env = { VISUAL: `"${tools}/my tools/vim"` };
    const pi = await startTerminal({ extensions, env, columns: 80, rows: 24 });
    await pi.submit("/work");
    await pi.waitFor(/Working\n one\\x1b\[2J\n two\n Esc cancels · [1-9]\d*s/);
    await pi.type("typed meanwhilx");
    await pi.press("BSpace", "e", "Enter", "Escape");
    expect(await pi.waitFor(/Ended: CancelledError[\s\S]*typed meanwhile\n/)).not.toContain("Working");
    await pi.press("C-u");

    await pi.submit("/work above");
    await pi.waitFor(/line 0\n … 28 more\n line 29\n[\s\S]*line 39\n Esc pauses · \d+s/);
    await pi.submit("/checks");
    await pi.waitFor("Which command");
    await pi.submit("echo broken; false");
    await pi.waitFor("Save this check?");
    await pi.press("Escape");
    await pi.waitFor(/already fails[\s\S]*broken[\s\S]*Stop/);
    await pi.press("Down", "Enter");
    expect(await pi.waitFor("Chose: keep-unverified")).toContain("Esc pauses");
    await pi.press("Escape");
    await pi.waitFor((screen) => !screen.includes("Working"));

    await pi.submit("/open a $(b).md");
    await pi.waitFor("Editing +7 a $(b).md");
    await pi.press("3", "Enter");
    await pi.waitFor(/Back: The editor[\s\S]*with\s+3/);
  });
});

test.each([
  ["code --wait", ["--goto", "/a:7"]],
  ["C:\\Tools\\hx.exe", ["/a:7"]],
  ["unheard-of", ["/a"]],
])("%s is told the line in its own way", (editor, expected) => {
  expect(editorArguments(editor, "/a", 7)).toEqual(expected);
});

test("Markdown and diffs are drawn within the width, with no control character of their own", () => {
  initTheme("dark");
  const plain = (lines) => lines.map((line) => stripVTControlCharacters(line).trimEnd());
  expect(plain(markdownLines("**bold** \x1b[2J and more", 13))).toEqual(["bold \\x1b[2J", "and more"]);
  const hunks = "@@ -9,2 +9,2 @@\n same\n-1 old\n+1 new\x07\n\\ No newline\n@@ -20 +20,0 @@\n--- a rule that is long\n";
  expect(plain(diffLines(hunks, 20))).toEqual([
    "   9 same",
    "- 10 1 old",
    "+ 10 1 new\\x07",
    "   …",
    "- 20 -- a rule that",
    "is long",
  ]);
});

describe("the navigator", () => {
  const theme = { fg: (_colour, text) => text, bg: (_colour, text) => text, bold: (text) => text };
  const [ENTER, LEFT, CTRL_W] = ["\r", "\x1b[D", "\x17"];

  function review(dismissed: string[] = []): FindingList<string, string[]> {
    const items = ["null check", "off by one", "leak"].map((title) => ({
      key: title,
      value: title,
      group: "Correctness",
      isFinding: !dismissed.includes(title),
      severity: "high",
      place: "a.py:1",
      subject: title,
      note: "",
      searchText: title,
    }));
    return {
      title: "Review",
      headline: "3 findings",
      warnings: [],
      statements: [],
      footnote: "",
      items,
      asides: { adjective: "dismissed", plural: "dismissed findings", shownAtFirst: false },
      severityRank: () => 0,
      commands: [{ keys: ["x"], run: ({ chosen }) => ({ kind: "close", result: chosen }) }],
      hints: [["x", "dismiss"]],
      details: (title) => () => [`All about the ${title}`],
    };
  }

  function open(keys: Iterable<string>, { state = initialState(review()), bindings = {} } = {}) {
    const done = vi.fn();
    const navigator = createNavigator(state, {
      screen: { terminal: { rows: 24 }, requestRender: () => {} },
      theme,
      keybindings: new KeybindingsManager(TUI_KEYBINDINGS, bindings),
      done,
    });
    for (const key of keys) navigator.handleInput(key);
    return { closed: done.mock.lastCall?.[0], text: navigator.render(72).join("\n") };
  }

  test("closes for its owner's key, and opens again on the changed list", () => {
    const { closed } = open("jx");
    expect(closed.result).toEqual(["off by one"]);
    const { text } = open(" ", { state: restoredState(review(closed.result), closed.state) });
    expect(text).toMatch(
      /› \[ \] high +a\.py:1 +leak.*\n.*All about the leak[\s\S]*1 dismissed hidden[\s\S]*x dismiss/,
    );
    expect(text).not.toContain("off by one");
  });

  test("follows the user's key bindings, but never takes a letter from a search", () => {
    const bindings = { "tui.select.down": ["ctrl+n", "n"], "tui.select.cancel": "ctrl+g" };
    expect(open(["\x0e", "n", "x"], { bindings }).closed.result).toEqual(["leak"]);
    expect(open(["\x07"], { bindings }).closed).toBeDefined();
    expect(open([..."/nu", ENTER, ..."Ax"], { bindings }).closed.result).toEqual(["null check"]);
  });

  test.each([
    [[..."/lek", LEFT, "a"], "/leak  1 match"],
    [[..."/off zz", CTRL_W], "/off   1 match"],
    [[..."/le", ENTER, ..."/a"], "/lea  1 match"],
    [["/", "\x1b[200~by\n\x1b[2J\x1b[201~"], "/by [2J  0 matches"],
  ])("a search is edited as Pi's own input is: %j", (keys, expected) => {
    // Without the marks that Pi turns into a cursor.
    expect(open(keys).text.replace(/\p{Cc}_.*?\p{Cc}/gu, "")).toContain(expected);
  });
});

test("an editor is refused where there is no terminal", async () => {
  await expect(openInEditor({ mode: "rpc" }, "a.md")).rejects.toThrow("Open a.md yourself");
});
