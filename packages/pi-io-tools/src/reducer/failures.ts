import { inOrder, type LastLines, type Line } from "./budget.ts";
import { detached } from "./lines.ts";
import { failedTestName, isRoutine, Repeats } from "./trouble.ts";

/** How far the explanation of a failure may reach. Go prints the reason before the verdict. */
const LINES_AFTER = 40;
const LINES_BEFORE = 6;
/** A place may come after a listing of the source, but the rest of a message comes at once. */
const MESSAGE_LINES = 3;
const PLACE = /\.[a-z]{1,4}(?::\d+|", line \d+)/;
/** Mocha gives a failed test's number with its suite, and its name on a later line. */
const SUITE_HEADING = /^\s+\d+\) /;

interface Failure {
  line: Line;
  /** The test that it names, if it names one. */
  test?: string;
  /** It differs from earlier ones only in its numbers. */
  isRepeat: boolean;
  suite?: Line;
  place?: Line;
  before: Line[];
  after: Line[];
}

/** Lines in the order of their worth, and the most that they may take of the room that is left. */
export interface Rank {
  lines: Line[];
  share?: number;
}

/** The failures in any output, each with the lines around it. */
export class Failures {
  readonly #limit: number;
  readonly #recent: LastLines;
  readonly #kept: Failure[] = [];
  readonly #counts = { test: 0, new: 0, repeat: 0 };
  readonly #repeats = new Repeats();
  #latest: Failure | undefined;
  #latestNumber = 0;

  /** `recent` holds the lines before the one being read. */
  constructor(roomLines: number, recent: LastLines) {
    // Runners name a failure twice: in their progress, and in their recap.
    this.#limit = 3 * roomLines;
    this.#recent = recent;
  }

  add(number: number, text: string): void {
    const test = failedTestName(text);
    const isRepeat = test === undefined && this.#repeats.isRepeat(text);
    const kind = test !== undefined ? "test" : isRepeat ? "repeat" : "new";
    const distance = number - this.#latestNumber - 1;
    this.#latestNumber = number;
    this.#latest = undefined;
    if (this.#counts[kind]++ >= this.#limit) return;
    const recent = this.#recent.newest(Math.min(LINES_BEFORE, distance));
    const boundary = recent.findIndex((line) => isRoutine(line.text));
    const before = (boundary < 0 ? recent : recent.slice(0, boundary)).map((line) => kept(line.number, line.text));
    this.#latest = { line: kept(number, text), test: test && detached(test), isRepeat, before, after: [] };
    this.#kept.push(this.#latest);
  }

  /** Takes a line that is no failure itself. */
  follow(number: number, text: string): void {
    const failure = this.#latest;
    if (!failure || number - failure.line.number > LINES_AFTER || isRoutine(text)) return;
    const isName = SUITE_HEADING.test(failure.line.text) && number - failure.line.number === failure.after.length + 1;
    if (isName && text.endsWith(":")) {
      failure.suite = failure.line;
      failure.line = kept(number, text);
      failure.test = failure.line.text.trim().slice(0, -1);
    } else if (!failure.place && PLACE.test(text)) failure.place = kept(number, text);
    else failure.after.push(kept(number, text));
  }

  /** Every failure is named before any is explained, and each gets its first lines before any gets more. */
  ranked(): { essentials: Rank[]; details: Rank[] } {
    // The last mention of a test is the one beside its explanation.
    const byTest = new Map(this.#kept.flatMap((failure) => (failure.test ? [[failure.test, failure] as const] : [])));
    const tests = [...byTest.values()];
    const messages = this.#kept.filter(({ test, isRepeat }) => !test && !isRepeat);
    const repeats = this.#kept.filter(({ isRepeat }) => isRepeat);
    const distinct = [...messages, ...tests];
    const firstDetails = newTextsFirst(explanations(messages, MESSAGE_LINES));
    const details = newTextsFirst(explanations([...distinct, ...repeats], LINES_AFTER));
    const linesOf = (failures: Failure[]): Line[] => inOrder(failures.map(({ line }) => line));
    return {
      essentials: [
        // A flood of failed tests leaves some room for a crash after them.
        { lines: linesOf(messages), share: 0.1 },
        { lines: linesOf(tests) },
        { lines: linesOf(messages) },
        { lines: placesOf(messages), share: 0.5 },
        { lines: firstDetails.fresh, share: 0.2 },
        { lines: newTextsFirst(linesOf(repeats)).fresh, share: 0.6 },
        { lines: placesOf(tests), share: 0.5 },
      ],
      details: [
        { lines: details.fresh, share: 0.9 },
        { lines: tests.flatMap(({ suite }) => suite ?? []), share: 0.5 },
        { lines: linesOf(this.#kept), share: 0.7 },
        { lines: details.seen, share: 0.7 },
      ],
    };
  }
}

function kept(number: number, text: string): Line {
  return { number, text: detached(text) };
}

function placesOf(failures: readonly Failure[]): Line[] {
  return failures.flatMap(({ place }) => place ?? []);
}

/** The nearest line of every failure, then the next of every failure, and so on. */
function explanations(failures: readonly Failure[], depth: number): Line[] {
  const lists = failures.map(({ place, before, after }) => [
    ...after.slice(0, 1),
    ...before.slice(0, 1),
    place,
    ...after,
    ...before,
  ]);
  const unique = lists.map((lines) => [...new Set(lines)].filter((line) => line !== undefined));
  return Array.from({ length: depth }, (_, index) => unique.flatMap((lines) => lines[index] ?? [])).flat();
}

/** A line that every failure has, such as `+ expected - actual`, says less than the values do. */
function newTextsFirst(lines: readonly Line[]): { fresh: Line[]; seen: Line[] } {
  const unique = [...new Map(lines.map((line) => [line.number, line])).values()];
  const firsts = new Map(unique.toReversed().map((line) => [line.text, line]));
  return {
    fresh: unique.filter((line) => firsts.get(line.text) === line),
    seen: unique.filter((line) => firsts.get(line.text) !== line),
  };
}
