import { join } from "node:path";
import { KeybindingsManager, TUI_KEYBINDINGS } from "@earendil-works/pi-tui";
import { hasTerminal, startRpc, startTerminal } from "pi-workbench-tooling/testkit";
import { describe, expect, test, vi } from "vitest";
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

  test.skipIf(!hasTerminal())("takes the editor's place until Esc stops the work (needs tmux)", async () => {
    const pi = await startTerminal({ extensions });
    await pi.submit("/work");
    await pi.waitFor(/Working\n one\\x1b\[2J\n two\n Esc cancels/);
    await pi.press("Escape");
    expect(await pi.waitFor("Ended: CancelledError")).not.toContain("Working");
  });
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
