import { Budget, FirstLines, inOrder, LastLines, type Line, type Size } from "./budget.ts";
import { FOREIGN_FRAME } from "./grammar.ts";
import { Repeats, trouble } from "./trouble.ts";

const TAIL_SHARE = 0.25;
const HEAD_SHARE = 0.15;
/** The rest of a message comes right after it. Its place may come after a listing of the source. */
const FOLLOWING_LINES = 3;
const PLACE_WITHIN = 20;
const PLACE = /\.[a-z]{1,4}(?::\d+|", line \d+)/;
const MAX_MENTIONS = 20;
const SEAM: Size = { lines: 2, bytes: 180 };

/** Reduces any output to its head, its tail, and the error-like lines between them. */
export class GenericReducer {
  readonly #room: Size;
  readonly #head: FirstLines;
  readonly #tail: LastLines;
  readonly #middle: Record<"failure" | "place" | "following" | "repeat" | "repeatPlace" | "mention", FirstLines>;
  readonly #repeats = new Repeats();
  #latest = { number: Number.NEGATIVE_INFINITY, isRepeat: false, hasPlace: false };

  constructor(room: Size) {
    this.#room = room;
    this.#head = new FirstLines(room.lines);
    this.#tail = new LastLines(room.lines);
    // Twice the room, since those in the head and tail are set aside only at the end.
    const kind = (): FirstLines => new FirstLines(2 * room.lines);
    this.#middle = {
      failure: kind(),
      place: kind(),
      following: kind(),
      repeat: kind(),
      repeatPlace: kind(),
      mention: kind(),
    };
  }

  read(text: string, number: number): void {
    this.#head.add(number, text);
    this.#tail.add(number, text);
    const kind = trouble(text);
    if (kind === "failure") {
      const isRepeat = this.#repeats.isRepeat(text);
      this.#middle[isRepeat ? "repeat" : "failure"].add(number, text);
      this.#latest = { number, isRepeat, hasPlace: false };
    } else if (kind === "mention") {
      this.#middle.mention.add(number, text);
    } else if (number - this.#latest.number <= PLACE_WITHIN) {
      this.#readAfterFailure(text, number);
    }
  }

  #readAfterFailure(text: string, number: number): void {
    const latest = this.#latest;
    if (!latest.hasPlace && PLACE.test(text) && !FOREIGN_FRAME.test(text)) {
      latest.hasPlace = true;
      this.#middle[latest.isRepeat ? "repeatPlace" : "place"].add(number, text);
    } else if (!latest.isRepeat && number - latest.number <= FOLLOWING_LINES && text.trim()) {
      this.#middle.following.add(number, text);
    }
  }

  finish(): string[] {
    const total = this.#head.count;
    const all = this.#head.lines;
    if (all.length === total && new Budget(this.#room).holds(all)) return all.map(({ text }) => text);

    const budget = new Budget({ lines: this.#room.lines - SEAM.lines, bytes: this.#room.bytes - SEAM.bytes });
    const tail = budget.take(this.#tail.newestFirst(), TAIL_SHARE).reverse();
    const last = total - tail.length;
    const head = budget.take(all.slice(0, last), HEAD_SHARE);
    const first = head.length + 1;

    const numbered = ({ lines }: FirstLines): Line[] =>
      lines
        .filter(({ number }) => number >= first && number <= last)
        .map(({ number, text }) => ({ number, text: `${number}: ${text}` }));
    const { failure, place, following, repeat, repeatPlace, mention } = this.#middle;
    const errors = budget.take(numbered(failure));
    const context = budget.take(numbered(place));
    errors.push(...budget.take(numbered(mention).slice(0, MAX_MENTIONS), 0.5));
    context.push(...budget.take(numbered(following), 0.5));
    errors.push(...budget.take(numbered(repeat)));
    context.push(...budget.take(numbered(repeatPlace)));
    const atEnds = [...head, ...tail].filter(({ text }) => trouble(text)).length;
    const errorCount = failure.count + repeat.count + mention.count - atEnds;

    const range = `lines ${first}-${last} omitted (${last - first + 1} lines)`;
    const middle = inOrder([...errors, ...context]).map(({ text }) => text);
    const seam =
      errorCount + middle.length === 0
        ? [`[… ${range} …]`]
        : [
            `[… ${range}, apart from these; ${errors.length} of their ${errorCount} error-like lines are shown …]`,
            ...middle,
            `[… line ${last + 1} on …]`,
          ];
    return [...head.map(({ text }) => text), ...seam, ...tail.map(({ text }) => text)];
  }
}
