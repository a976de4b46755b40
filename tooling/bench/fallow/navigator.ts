import { type Component, getKeybindings } from "@earendil-works/pi-tui";
import { createNavigator, initialState } from "pi-workbench-core/ui/navigator";
import { listOf } from "../../../packages/pi-fallow/src/navigator/list.ts";
import { Locator } from "../../../packages/pi-fallow/src/render/locator.ts";
import type { RunRecord } from "../../../packages/pi-fallow/src/reports/model.ts";
import { readReport } from "../../../packages/pi-fallow/src/reports/read.ts";
import { compare, median, type Row, timed } from "../measure.ts";

const FRAME_MS = 16;
const RUN: RunRecord = {
  version: 1,
  command: "dead-code",
  args: [],
  root: "/",
  startedAt: 0,
  exitCode: 0,
  stderr: "",
  failures: [],
};

const styled = (text: string): string => `\x1b[36m${text}\x1b[39m`;

/** The real component, as on a terminal of 200×60. */
function navigatorOver(count: number): Component {
  const unused_exports = Array.from({ length: count }, (_, n) => ({
    path: `packages/app/src/feature${n % 97}/module${n}.ts`,
    line: n + 1,
    export_name: `unusedHelper${n}`,
    effective_severity: "error",
    actions: [{ type: "remove-export", description: "Remove the unused export from the public API" }],
  }));
  const report = readReport({ kind: "dead-code", unused_exports }, RUN);
  const list = listOf(report, { title: "Fallow", locator: new Locator(RUN, RUN.root), prompt: { fullDetail: false } });
  return createNavigator(initialState(list), {
    keybindings: getKeybindings(),
    theme: { fg: (_colour, text) => styled(text), bg: (_colour, text) => styled(text), bold: styled },
    screen: { terminal: { rows: 60 }, requestRender: () => {} },
    done: () => {},
  });
}

function pressAndDraw(navigator: Component, keys: Iterable<string>): void {
  for (const key of keys) {
    navigator.handleInput?.(key);
    navigator.render(180);
  }
}

export function cursorMove(): Promise<Row> {
  const trial = (count: number): (() => Promise<number> | number) => {
    const navigator = navigatorOver(count);
    return timed(() => pressAndDraw(navigator, `g${"j".repeat(49)}G${"k".repeat(49)}`));
  };
  return compare({
    work: "100 cursor moves with redraws among 10,000 findings, against among 100",
    ours: trial(10_000),
    baseline: trial(100),
    atMost: 2,
  });
}

export function searchKeystroke(): Row {
  const navigator = navigatorOver(10_000);
  pressAndDraw(navigator, "G/");
  const query = "unused helper99";
  const keys = [...query, ..."\x7f".repeat(query.length)];
  const rounds = Array.from({ length: 7 }, () =>
    keys.map((key) => {
      const start = performance.now();
      pressAndDraw(navigator, key);
      return performance.now() - start;
    }),
  );
  const costs = keys.map((_, index) => median(rounds.map((round) => round[index] ?? Number.NaN)));
  const slowest = Math.max(...costs);
  return {
    work: "The slowest search keystroke with its redraw among 10,000 findings, against a 16 ms frame",
    value: slowest / FRAME_MS,
    target: { atMost: 1 },
    detail: `${slowest.toFixed(1)} ms for the slowest of ${keys.length} keys, each the median of ${rounds.length} rounds`,
  };
}
