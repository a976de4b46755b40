import { Budget, FirstLines, inOrder, LastLines, type Line, type Size } from "./budget.ts";
import { detached } from "./lines.ts";
import { FULLY_COVERED, Repeats, trouble } from "./trouble.ts";

const RANKS = ["summary", "name", "main", "stray", "detail", "warning", "repeat"] as const;
type Rank = (typeof RANKS)[number];

const RANK_NAMES: Record<Rank, string> = {
  summary: "summary",
  name: "failed-test",
  main: "main",
  stray: "error-like",
  detail: "detail",
  warning: "warning",
  repeat: "repeated error-like",
};
/** So that the first failure can be understood even when there are hundreds. */
const FIRST_DETAILS = 20;
const FIRST_MAINS = 6;
/** So that the totals of many passing runs cannot push out the failure of one. */
const FIRST_SUMMARIES = 12;
const MAX_MENTIONS = 20;
const WARNINGS_OF_A_KIND = 10;
const MAX_WARNING_KINDS = 50;
const FOOTER_BYTES = 400;
/** The footer, and the seam in the other output. */
const NOTES: Size = { lines: 2, bytes: FOOTER_BYTES + 80 };

/** Collects what a grammar makes of each line, and fits it into the room by rank. Whatever it leaves out, it counts. */
export class Digest {
  /** The number of the line being read. */
  at = 0;
  /** Set by a grammar that sees that the tool itself left something out. */
  degraded: string | undefined;
  readonly room: Size;
  readonly #ranked: Record<Rank, FirstLines>;
  readonly #firstOthers: FirstLines;
  readonly #lastOthers: LastLines;
  readonly #spare: (Line & { label: string })[] = [];
  readonly #noise = new Map<string, number>();
  readonly #warnings = new Map<string, number>();
  readonly #repeats = new Repeats();
  #mentions = 0;

  constructor(room: Size) {
    this.room = room;
    this.#firstOthers = new FirstLines(room.lines);
    this.#lastOthers = new LastLines(room.lines);
    this.#ranked = Object.fromEntries(RANKS.map((rank) => [rank, new FirstLines(room.lines)])) as Record<
      Rank,
      FirstLines
    >;
  }

  /** The tool's own verdict and counts. */
  summary(text: string): void {
    this.#ranked.summary.add(this.at, text);
  }

  /** Names a failed test. All are named before more than the first few are explained. */
  failedTest(text: string, at = this.at): void {
    this.#ranked.name.add(at, text);
  }

  /** What the run is read for: a failure's message or place, a commit, a changed file. */
  main(text: string, at = this.at): void {
    this.#ranked.main.add(at, text);
  }

  /** Helps to understand a main line. */
  detail(text: string, at = this.at): void {
    this.#ranked.detail.add(at, text);
  }

  /** The first few of each kind come before the rest. */
  warning(kind: string, text: string): void {
    const key = this.#warnings.has(kind) || this.#warnings.size < MAX_WARNING_KINDS ? kind : "other";
    const count = (this.#warnings.get(key) ?? 0) + 1;
    this.#warnings.set(key, count);
    if (count <= WARNINGS_OF_A_KIND) this.#ranked.warning.add(this.at, text);
    else this.spare(`more ${key} warnings`, text);
  }

  /** A line that is shown only where there is room left over. `label` is a plural. */
  spare(label: string, text: string, at = this.at): void {
    this.noise(label);
    if (this.#spare.length < this.room.lines) this.#spare.push({ number: at, text: detached(text), label });
  }

  /** A line that the grammar knows to be safe to drop. `label` is a plural. */
  noise(label: string): void {
    this.#noise.set(label, (this.#noise.get(label) ?? 0) + 1);
  }

  /** A line that is not the tool's own, such as a log or another program's output. */
  other(text: string): void {
    const kind = trouble(text);
    if (kind === "failure" || (kind === "mention" && this.#mentions++ < MAX_MENTIONS)) {
      this.#ranked[this.#repeats.isRepeat(text) ? "repeat" : "stray"].add(this.at, text);
    } else if (FULLY_COVERED.test(text)) {
      this.spare("fully covered files", text);
    } else if (text.trim()) {
      this.#firstOthers.add(this.at, text);
      this.#lastOthers.add(this.at, text);
    }
  }

  finish(): string[] {
    const budget = new Budget({ lines: this.room.lines - NOTES.lines, bytes: this.room.bytes - NOTES.bytes });
    const shown = new Set<Line>();
    const take = (lines: readonly Line[], share = 1): void => {
      const taken = budget.take(
        lines.filter((line) => !shown.has(line)),
        share,
      );
      for (const line of taken) shown.add(line);
    };
    const { summary, name, main, stray, detail, warning, repeat } = this.#ranked;
    take(summary.lines.slice(0, FIRST_SUMMARIES));
    take(detail.lines.slice(0, FIRST_DETAILS), 0.15);
    // A flood of the tool's own lines leaves some room for the failure of another command.
    take(stray.lines, 0.15);
    take(name.lines.slice(0, 1));
    take(main.lines.slice(0, FIRST_MAINS), 0.15);
    for (const { lines } of [name, main, stray, summary]) take(lines);
    // Details and the user's own lines may both be plentiful. Each gets half, and what the other leaves.
    take([...detail.lines, ...warning.lines], 0.5);
    const others = this.#takeOthers(budget);
    for (const lines of [detail.lines, warning.lines, repeat.lines, this.#spare]) take(lines);

    const omitted: string[] = [];
    for (const rank of RANKS) {
      const { lines, count } = this.#ranked[rank];
      const left = count - lines.filter((line) => shown.has(line)).length;
      const from = lines.find((line) => !shown.has(line))?.number;
      if (left > 0)
        omitted.push(
          `${left} ${RANK_NAMES[rank]} lines over the budget${from ? `, from line ${Math.floor(from)}` : ""}`,
        );
    }
    for (const [label, count] of this.#noise) {
      const left = count - this.#spare.filter((line) => line.label === label && shown.has(line)).length;
      if (left > 0) omitted.push(`${left} ${label}`);
    }
    return [
      ...inOrder([...shown, ...others]).map(({ text }) => text),
      ...(omitted.length > 0 ? [footer(omitted)] : []),
    ];
  }

  /** All of the other output if it fits, or else its two ends around a seam. */
  #takeOthers(budget: Budget): Line[] {
    const { lines, count } = this.#firstOthers;
    if (lines.length === count && budget.holds(lines)) return budget.take(lines);
    const last = budget.take(this.#lastOthers.newest(), 0.5);
    const first = budget.take(lines.slice(0, count - last.length));
    const omitted = count - first.length - last.length;
    const number = lines[first.length]?.number ?? 0;
    const seam = { number, text: `[… ${omitted} lines of other output omitted, from line ${number} …]` };
    return [...first, ...(omitted > 0 ? [seam] : []), ...last];
  }
}

function footer(omitted: readonly string[]): string {
  for (let count = omitted.length; ; count--) {
    const rest = count < omitted.length ? [`${omitted.length - count} more kinds`] : [];
    const text = `[Omitted: ${[...omitted.slice(0, count), ...rest].join("; ")}]`;
    if (Buffer.byteLength(text) < FOOTER_BYTES) return text;
  }
}
