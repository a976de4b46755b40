import { Budget, FirstLines, inOrder, LastLines, type Line, type Size } from "./budget.ts";
import { Failures } from "./failures.ts";
import { isRoutine, Repeats, trouble } from "./trouble.ts";

/** What the two ends get before any failure does: the totals are there, and what was run. */
const TAIL_SHARE = 0.08;
const HEAD_SHARE = 0.03;
const MAX_MENTIONS = 20;
/** Past this, sorting every plain line costs more time than the few that could be shown are worth. */
const SORTED_LINES = 20_000;
const SEAM: Size = { lines: 2, bytes: 180 };

/** Reduces any output to its two ends, its failures, and as much else as the room holds. */
export class GenericReducer {
  readonly #room: Size;
  readonly #head: FirstLines;
  readonly #tail: LastLines;
  readonly #failures: Failures;
  readonly #mentions: FirstLines;
  /** Lines that are neither failures nor routine, and those of them that are unlike the ones before. */
  readonly #plain: FirstLines;
  readonly #unusual: FirstLines;
  readonly #shapes = new Repeats();
  #errorCount = 0;

  constructor(room: Size) {
    this.#room = room;
    this.#head = new FirstLines(room.lines);
    this.#tail = new LastLines(room.lines);
    this.#failures = new Failures(room.lines, this.#tail);
    this.#mentions = new FirstLines(room.lines);
    this.#plain = new FirstLines(room.lines);
    this.#unusual = new FirstLines(room.lines);
  }

  read(text: string, number: number): void {
    const kind = trouble(text);
    if (kind) this.#errorCount++;
    if (kind === "failure") this.#failures.add(number, text);
    else {
      this.#failures.follow(number, text);
      if (kind === "mention") this.#mentions.add(number, text);
      else if (number <= SORTED_LINES && !isRoutine(text)) this.#readPlain(text, number);
    }
    this.#head.add(number, text);
    this.#tail.add(number, text);
  }

  #readPlain(text: string, number: number): void {
    this.#plain.add(number, text);
    if (!this.#unusual.isFull && !this.#shapes.isRepeat(text)) this.#unusual.add(number, text);
  }

  finish(): string[] {
    const total = this.#head.count;
    const all = this.#head.lines;
    if (all.length === total && new Budget(this.#room).holds(all)) return all.map(({ text }) => text);

    const choice = new Choice({ lines: this.#room.lines - SEAM.lines, bytes: this.#room.bytes - SEAM.bytes });
    const tail = this.#tail.newest();
    choice.extend(tail, TAIL_SHARE);
    choice.extend(all, HEAD_SHARE);
    const { essentials, details } = this.#failures.ranked();
    for (const { lines, share } of essentials) choice.pick(lines, share);
    choice.pick(this.#mentions.lines.slice(0, MAX_MENTIONS), 0.3);
    // Reserved, so that a flood of like failures leaves room for the rest of the story.
    choice.pick(this.#unusual.lines, 0.1);
    for (const { lines, share } of details) choice.pick(lines, share);
    choice.pick(this.#unusual.lines, 0.5);
    choice.pick(this.#mentions.lines, 0.5);
    if (!this.#plain.isFull) choice.pick(this.#plain.lines);
    choice.extend(tail, 0.6);
    choice.extend(all);
    choice.extend(tail);
    return this.#render(choice.lines(), total);
  }

  /** The error-like lines alone, numbered, for output whose end is shown by other means. */
  errorsOnly(): { lines: string[]; count: number } {
    const choice = new Choice(this.#room);
    for (const { lines, share } of this.#failures.ranked().essentials) choice.pick(lines, share);
    return { lines: choice.lines().map(numbered), count: this.#errorCount };
  }

  #render(shown: readonly Line[], total: number): string[] {
    const head = shown.filter(({ number }, index) => number === index + 1);
    const rest = shown.slice(head.length);
    const tail = rest.filter(({ number }, index) => total - number === rest.length - 1 - index);
    const middle = rest.slice(0, rest.length - tail.length);
    const first = head.length + 1;
    const last = total - tail.length;
    const errorsIn = (lines: readonly Line[]): number => lines.filter(({ text }) => trouble(text)).length;
    const errorCount = this.#errorCount - errorsIn([...head, ...tail]);

    const range = `lines ${first}-${last} omitted (${last - first + 1} lines)`;
    const errors = errorCount > 0 ? `; ${errorsIn(middle)} of their ${errorCount} error-like lines are shown` : "";
    const seam =
      errorCount + middle.length === 0
        ? [`[… ${range} …]`]
        : [`[… ${range}, apart from these${errors} …]`, ...middle.map(numbered), `[… line ${last + 1} on …]`];
    return [...head.map(({ text }) => text), ...seam, ...tail.map(({ text }) => text)];
  }
}

function numbered({ number, text }: Line): string {
  return `${number}: ${text}`;
}

/** The lines chosen so far, each paid for once. */
class Choice {
  readonly #budget: Budget;
  readonly #chosen = new Map<number, Line>();

  constructor(room: Size) {
    this.#budget = new Budget(room);
  }

  /** Lines that continue the head or the tail. */
  extend(lines: readonly Line[], share = 1): void {
    for (const line of this.#budget.take(this.#fresh(lines), share)) this.#chosen.set(line.number, line);
  }

  /** Lines from anywhere, which pay for their numbers too. */
  pick(lines: readonly Line[], share = 1): void {
    const fresh = this.#fresh(lines);
    const priced = fresh.map((line) => ({ number: line.number, text: numbered(line) }));
    const { length } = this.#budget.take(priced, share);
    for (const line of fresh.slice(0, length)) this.#chosen.set(line.number, line);
  }

  lines(): Line[] {
    return inOrder([...this.#chosen.values()]);
  }

  #fresh(lines: readonly Line[]): Line[] {
    return lines.filter(({ number }) => !this.#chosen.has(number));
  }
}
