import { type Component, getKeybindings } from "@earendil-works/pi-tui";
import { createNavigator, type FindingList, initialState } from "pi-workbench-core/ui/navigator";
import { compare, median, type Row, timed } from "./measure.ts";

/** A package's list, at any length, and the length at which it is measured. */
export interface Subject<Value, Result> {
  listOf(count: number): FindingList<Value, Result>;
  count: number;
  /** What the rows call its items. */
  noun: string;
  query: string;
}

const FRAME_MS = 16;

const styled = (text: string): string => `\x1b[36m${text}\x1b[39m`;

/** The real component, as on a terminal of 200×60. */
function navigatorOver<Value, Result>(list: FindingList<Value, Result>): Component {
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

export function cursorMove<Value, Result>({ listOf, count, noun }: Subject<Value, Result>): Promise<Row> {
  const trial = (length: number): (() => Promise<number> | number) => {
    const navigator = navigatorOver(listOf(length));
    return timed(() => pressAndDraw(navigator, `g${"j".repeat(49)}G${"k".repeat(49)}`));
  };
  return compare({
    work: `100 cursor moves with redraws among ${count.toLocaleString("en")} ${noun}, against among 100`,
    ours: trial(count),
    baseline: trial(100),
    atMost: 2,
  });
}

export function searchKeystroke<Value, Result>({ listOf, count, noun, query }: Subject<Value, Result>): Row {
  const navigator = navigatorOver(listOf(count));
  pressAndDraw(navigator, "G/");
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
    work: `The slowest search keystroke with its redraw among ${count.toLocaleString("en")} ${noun}, against a 16 ms frame`,
    value: slowest / FRAME_MS,
    target: { atMost: 1 },
    detail: `${slowest.toFixed(1)} ms for the slowest of ${keys.length} keys, each the median of ${rounds.length} rounds`,
  };
}
