import { stripVTControlCharacters } from "node:util";
import { visibleWidth } from "@earendil-works/pi-tui";
import * as fc from "fast-check";
import { initialState, restoredState } from "pi-workbench-core/ui/navigator";
import { testdir } from "pi-workbench-tooling/testkit";
import { describe, expect, test, vi } from "vitest";
import { describeCall } from "../src/commands/request.ts";
import { actionsFor } from "../src/navigator/actions.ts";
import { buildPrompt } from "../src/navigator/prompt.ts";
import { Locator } from "../src/render/locator.ts";
import { BACKSPACE, DOWN, ENTER, ESC, listFor, open, pressed, UP } from "./support/navigator.ts";
import { reportOf, unusedExport } from "./support/reports.ts";

const DOCUMENT = {
  check: {
    unresolved_imports: [{ path: "src/orphan.ts", effective_severity: "warn" }],
    unused_exports: [unusedExport("alpha"), unusedExport("beta")],
  },
  health: { file_scores: [{ path: "src/scored.ts" }] },
};
const report = reportOf(DOCUMENT);

const list = (shown = report, ...rest) => listFor(shown, ...rest);
const after = (keys: Iterable<string>, start = initialState(list())) => pressed(keys, start);
const screen = (shown = report, keys: Iterable<string> = "", size = {}) =>
  open(initialState(list(shown)), keys, size).lines();

describe("keys", () => {
  test("move within the list", () => {
    expect([["k"], ["j"], [DOWN, DOWN, UP], [..."jjjjj"], [..."Gg"]].map((keys) => after(keys).state.cursor)).toEqual([
      0, 1, 1, 2, 0,
    ]);
  });

  test("a page key scrolls long details before it moves on", () => {
    const long = [unusedExport("a", { message: "word ".repeat(400) }), unusedExport("b")];
    const start = initialState(list(reportOf({ check: { unused_exports: long } })));
    const cursorAfter = (...keys: string[]) => after([ENTER, ...keys], start).state.cursor;
    const [down, up] = ["\x1b[6~", "\x1b[5~"];
    expect([cursorAfter(down), cursorAfter(down, up), cursorAfter(...Array(6).fill(down))]).toEqual([0, 0, 1]);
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
    ["/export keyword", ["alpha", "beta"]],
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
    const closes = (keys: string[]) => open(initialState(list()), keys).closed !== undefined;
    expect([["/", ESC], ["p", ESC], ["p", ESC, ESC], ["q"]].map(closes)).toEqual([false, false, true, true]);
  });

  test("e and a send the selection, or else the current finding", () => {
    const prompt = { fullDetail: false };
    expect(after("Afe", initialState(list(report, prompt))).exit).toMatchObject({ entries: { length: 3 } });
    expect(prompt.fullDetail).toBe(false);
    expect(after("jda", initialState(list(report, prompt))).exit).toMatchObject({ entries: [{ subject: "alpha" }] });
    expect(prompt.fullDetail).toBe(true);
    expect(after("iGe").exit).toBeUndefined();
  });

  test("t traces, p runs an action and o opens the panel", () => {
    expect(after("jt").exit).toEqual({ kind: "run", call: { command: "trace-export", args: ["src/lib.ts:alpha"] } });
    expect(after(`jpGkk${ENTER}`).exit).toEqual({ kind: "run", call: { command: "fix-preview", args: [] } });
    expect(after("o").exit).toEqual({ kind: "optional" });
  });

  test("the state survives a rerun that moves and drops findings", () => {
    const rerun = reportOf({
      check: { unused_exports: [unusedExport("first"), unusedExport("other"), unusedExport("beta", { line: 7 })] },
    });
    const prompt = { fullDetail: false };
    const state = restoredState(list(rerun, prompt), after("vAGd", initialState(list(report, prompt))).state);
    expect(state).toMatchObject({
      cursor: 2,
      filters: { severity: "error" },
      notice: expect.stringContaining("no longer"),
    });
    expect(after("", state).selected).toEqual(["beta"]);
    expect(open(state, "j").lines().join()).toContain("[x] full JSON");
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
    /3 findings[\s\S]*3\. \[unused-export, error\] src\/lib\.ts:1 beta\n {3}Suggested: Remove the export keyword[\s\S]*\/reports\/saved\.json/,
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
    const { lines } = open(initialState(list(shown)), " ");
    await vi.waitUntil(() => !lines().join().includes("Reading the source"), 60_000);
    const text = lines().join("\n");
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
    const start = initialState(list(shown, undefined, nasty));
    const keys = fc.array(fc.constantFrom(..."jjjkGg sfJd", "\x1b[6~", "\x1b[5~"), { maxLength: 15 });
    fc.assert(
      fc.property(keys, fc.integer({ min: 36, max: 180 }), fc.integer({ min: 10, max: 57 }), (typed, width, rows) => {
        const navigator = open(start, typed, { width, rows });
        const lines = navigator.lines();
        const { visible, cursor } = navigator.leave();
        expect(lines.length).toBeLessThanOrEqual(rows);
        expect(new Set(lines.map(visibleWidth))).toEqual(new Set([width]));
        expect(lines.join("").replaceAll("\x1b[0m", "")).not.toMatch(/\p{Cc}/u);
        expect(lines.find((line) => line.includes("›"))).toContain(
          visible[cursor].value.places[0].path.split("/").at(-1),
        );
      }),
      { seed: 1, numRuns: 80 },
    );
  });
});
