import { stripVTControlCharacters } from "node:util";
import { initTheme } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import * as fc from "fast-check";
import { testdir } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { describeCall } from "../src/commands/request.ts";
import { actionsFor } from "../src/navigator/actions.ts";
import { draw } from "../src/navigator/draw.ts";
import { loadExcerpts } from "../src/navigator/excerpts.ts";
import { headingOf } from "../src/navigator/heading.ts";
import { press, type Transition } from "../src/navigator/press.ts";
import { buildPrompt } from "../src/navigator/prompt.ts";
import { initialState, restoredState } from "../src/navigator/state.ts";
import { Locator } from "../src/render/locator.ts";
import { readKey } from "../src/ui/keys.ts";
import { reportOf, unusedExport } from "./support/reports.ts";

const [ENTER, ESC, DOWN, UP, BACKSPACE] = ["\r", "\x1b", "\x1b[B", "\x1b[A", "\x7f"];
const theme = { fg: (_colour, text) => text, bg: (_colour, text) => text, bold: (text) => text };
initTheme("dark");

const DOCUMENT = {
  check: {
    unused_files: [{ path: "src/orphan.ts", effective_severity: "warn" }],
    unused_exports: [unusedExport("alpha"), unusedExport("beta")],
  },
  health: { file_scores: [{ path: "src/scored.ts" }] },
};
const report = reportOf(DOCUMENT);

function after(keys: Iterable<string>, start = initialState(report)) {
  let result: Transition = { state: start };
  for (const key of keys) result = press(result.state, readKey(key), { pageRows: 10, maxScroll: 0 });
  const { state } = result;
  const name = ({ entry }) => entry.subject || entry.places[0].path;
  return {
    ...result,
    visible: state.visible.map(name),
    selected: state.items.filter((item) => state.selected.has(item.key)).map(name),
  };
}

function screen(shown = report, keys: Iterable<string> = "", { width = 72, rows = 22, excerpts = new Map() } = {}) {
  return draw(headingOf(shown, "Title"), after(keys, initialState(shown)).state, 0, { width, rows, theme, excerpts })
    .lines;
}

describe("keys", () => {
  test("move within the list", () => {
    expect([["k"], ["j"], [DOWN, DOWN, UP], [..."jjjjj"], [..."Gg"]].map((keys) => after(keys).state.cursor)).toEqual([
      0, 1, 1, 2, 0,
    ]);
  });

  test("Enter and Space expand", () => {
    expect([[ENTER], [" "], [" ", ENTER]].map((keys) => after(keys).state.expanded.size)).toEqual([1, 1, 0]);
  });

  test.each([
    ["js", ["alpha"]],
    ["jss", []],
    ["A", ["src/orphan.ts", "alpha", "beta"]],
    ["AA", []],
    ["ffAx", ["alpha", "beta"]],
    ["AffA", ["src/orphan.ts"]],
    ["Ac", []],
    ["iGs", []],
    ["iA", ["src/orphan.ts", "alpha", "beta"]],
  ])("%s selects %j", (keys, expected) => {
    expect(after(keys).selected).toEqual(expected);
  });

  test.each([
    ["/BET", ["beta"]],
    ["/remove it", ["alpha", "beta"]],
    ["/warn", ["src/orphan.ts"]],
    [`/betq${BACKSPACE}${ENTER}`, ["beta"]],
    [`/bet${ESC}`, ["src/orphan.ts", "alpha", "beta"]],
    ["f", ["src/orphan.ts"]],
    ["v", ["alpha", "beta"]],
    ["vv", ["src/orphan.ts"]],
    ["fv", []],
    ["fvx", ["src/orphan.ts", "alpha", "beta"]],
    ["i", ["src/orphan.ts", "alpha", "beta", "src/scored.ts"]],
  ])("%j shows %j", (keys, expected) => {
    expect(after(keys).visible).toEqual(expected);
  });

  test("reads pasted text and the kitty protocol", () => {
    expect(after(["/", "\x1b[200~beta\x1b[201~"]).visible).toEqual(["beta"]);
    expect(after(["\x1b[97:65;2u"]).selected).toHaveLength(3);
  });

  test("Esc closes the search or the palette before the navigator", () => {
    expect([["/", ESC], ["p", ESC], ["p", ESC, ESC], ["q"]].map((keys) => after(keys).exit?.kind)).toEqual([
      undefined,
      undefined,
      "close",
      "close",
    ]);
  });

  test("e and a send the selection, or else the current finding", () => {
    expect(after("Afe").exit).toMatchObject({ entries: { length: 3 }, fullDetail: false });
    expect(after("jda").exit).toMatchObject({ entries: [{ subject: "alpha" }], fullDetail: true });
    expect(after("iGe").exit).toBeUndefined();
  });

  test("t traces, p runs an action and o opens the panel", () => {
    expect(after("jt").exit).toEqual({ kind: "run", call: { command: "trace-export", args: ["src/lib.ts:alpha"] } });
    expect(after(`jpG${ENTER}`).exit).toEqual({ kind: "run", call: { command: "fix-preview", args: [] } });
    expect(after("o").exit).toEqual({ kind: "optional" });
  });

  test("the state survives a rerun that moves and drops findings", () => {
    const rerun = reportOf({
      check: { unused_exports: [unusedExport("first"), unusedExport("other"), unusedExport("beta", { line: 7 })] },
    });
    const restored = after("", restoredState(rerun, after("vAGd").state));
    expect(restored).toMatchObject({
      selected: ["beta"],
      state: {
        cursor: 2,
        fullDetail: true,
        filters: { severity: "error" },
        notice: expect.stringContaining("no longer"),
      },
    });
  });
});

test.each([
  [
    { unused_files: [{ path: "a.ts" }] },
    ["trace-file a.ts", "inspect --file a.ts", "architecture a.ts", "explain unused-file"],
  ],
  [
    { unused_dependencies: [{ path: "package.json", package_name: "x", actions: [{ auto_fixable: "true" }] }] },
    ["trace-dependency x", "explain unused-dependency"],
  ],
  [{ haunted: [{ path: "a.ts", export_name: "x" }] }, ["trace-file a.ts", "inspect --file a.ts", "architecture a.ts"]],
  [{ haunted: [{ path: "--yes.ts" }] }, []],
  [
    { clone_groups: [{ instances: [{ file: "a.ts", start_line: 4 }] }] },
    ["trace-clone a.ts:4", "trace-file a.ts", "inspect --file a.ts", "architecture a.ts", "explain code-duplication"],
  ],
])("the palette offers only what the evidence supports: %#", (check, expected) => {
  expect(actionsFor(reportOf({ check }).findings[0]).map(({ call }) => describeCall(call))).toEqual(expected);
});

test("a prompt holds every finding, with raw JSON only on request", async () => {
  const prompt = (full: boolean) =>
    buildPrompt(report, report.findings, full, new Locator(report.run, report.run.root));
  expect(await prompt(false)).toMatch(
    /3 findings[\s\S]*3\. \[unused-export, error\] src\/lib\.ts:1 beta\n {3}Suggested: Remove it[\s\S]*\/reports\/saved\.json/,
  );
  expect(await prompt(false)).not.toContain("auto_fixable");
  expect(await prompt(true)).toContain(JSON.stringify(unusedExport("beta")));
});

describe("drawing", () => {
  test("counts hidden records apart, and warns about full detail", () => {
    expect(screen().join("\n")).toMatch(/3 findings[\s\S]*1 informational hidden/);
    expect(screen(report, "d").join("\n")).toContain("far more model context");
  });

  test("an informational report has no selection controls", () => {
    const scores = reportOf({ health: DOCUMENT.health }, { args: ["--file-scores"] });
    const text = screen(scores, "sAd").join("\n");
    expect(text).toContain("src/scored.ts");
    expect(text).not.toMatch(/\[[ x]\]|select|JSON/);
  });

  test("shows at most thirty rows of a long list", () => {
    const long = reportOf({ check: { unused_exports: Array.from({ length: 500 }, (_, n) => unusedExport(`e${n}`)) } });
    expect(
      screen(long, "G", { width: 180, rows: 57 }).filter((line) => /Unused exports|\] error/.test(line)),
    ).toHaveLength(30);
  });

  test("source cannot inject escapes, and is highlighted", async () => {
    const root = testdir({ "src/lib.ts": 'export const a = "\x1b]0;owned\x07\u202e";\r\n' });
    const shown = reportOf({ check: { unused_exports: [unusedExport("a")] } }, { root, startedAt: Date.now() + 1 });
    const excerpts = new Map([
      [initialState(shown).items[0].key, await loadExcerpts(shown.findings[0], new Locator(shown.run, root))],
    ]);
    const text = screen(shown, " ", { excerpts }).join("\n");
    expect(text).toContain("\x1b[38;");
    expect(stripVTControlCharacters(text)).toMatch(/1:\w{3}▶ export const a = "\\x1b]0;owned\\x07\\u202e";/);
  });

  test("at any size and after any keys, it fits and shows the cursor with its file name", () => {
    const nasty = "宽字符😀\x1b[2J\n".repeat(8);
    const entries = (count: number) =>
      Array.from({ length: count }, (_, n) =>
        unusedExport(nasty, { path: `${"深い/folder/".repeat(n % 9)}名前${n}.ts`, message: nasty.repeat(n % 7) }),
      );
    const shown = reportOf(
      { check: { unused_exports: entries(40), unused_types: entries(1), odd_things: entries(25) } },
      { failures: [nasty] },
    );
    const heading = headingOf(shown, nasty);
    const keys = fc.array(fc.constantFrom(..."jjjkGg sfJd", "\x1b[6~", "\x1b[5~"), { maxLength: 15 });
    fc.assert(
      fc.property(keys, fc.integer({ min: 36, max: 180 }), fc.integer({ min: 10, max: 57 }), (pressed, width, rows) => {
        let state = initialState(shown);
        let drawing = draw(heading, state, 0, { width, rows, theme, excerpts: new Map() });
        for (const key of pressed) {
          state = press(state, readKey(key), drawing).state;
          drawing = draw(heading, state, drawing.top, { width, rows, theme, excerpts: new Map() });
        }
        expect(drawing.lines.length).toBeLessThanOrEqual(rows);
        expect(new Set(drawing.lines.map(visibleWidth))).toEqual(new Set([width]));
        expect(drawing.lines.join("").replaceAll("\x1b[0m", "")).not.toMatch(/\p{Cc}/u);
        expect(drawing.lines.find((line) => line.includes("›"))).toContain(
          state.visible[state.cursor].entry.places[0].path.split("/").at(-1),
        );
      }),
      { seed: 1, numRuns: 80 },
    );
  });
});
