import { countOf, oneLine } from "pi-workbench-core/host/text";
import type { Digest } from "./digest.ts";
import { detached, wrapList } from "./lines.ts";
import { trouble } from "./trouble.ts";

const HEAD_LINES = 15;
const TAIL_LINES = 15;
const TROUBLE_LINES = 10;
const MAX_GROUPS = 1000;
const MAX_NAMES = 2000;
/** More failures than this get one line each. */
const MAX_SPREAD_OUT = 8;
const MIN_REASON_CHARS = 120;
const LINE_NUMBERS = /(?<=\.\w{1,4}):\d+(?::\d+)?|\(\d+\)(?= panicked)/g;
const HAS_PLACE = /\.\w{1,4}:\d+/;

/** What one test printed. Of a long log it keeps both ends, and the error-like lines between them. */
export class Explanation {
  readonly #head: string[] = [];
  readonly #middle: string[] = [];
  readonly #tail: string[] = [];
  count = 0;

  add(line: string): void {
    if (!line.trim()) return;
    (this.count++ < HEAD_LINES ? this.#head : this.#tail).push(detached(line));
    const dropped = this.#tail.length > TAIL_LINES ? this.#tail.shift() : undefined;
    if (dropped && this.#middle.length < TROUBLE_LINES && looksLikeReason(dropped)) this.#middle.push(dropped);
  }

  // fallow-ignore-next-line unused-class-member -- It is called on an entry of a map, which Fallow does not follow.
  lines(): string[] {
    const omitted = this.count - this.#head.length - this.#middle.length - this.#tail.length;
    const seam = omitted > 0 ? [`    [… ${countOf(omitted, "line")} omitted …]`] : [];
    return [...this.#head, ...this.#middle, ...seam, ...this.#tail];
  }
}

interface Group {
  at: number;
  heading: string;
  lines: string[];
  others: string[];
  count: number;
}

/** The failed tests of a run. Those that fail in the same way are explained once, and each is named. */
export class FailedTests {
  readonly #digest: Digest;
  readonly #groups = new Map<string, Group>();
  #open: { at: number; name: string; heading: string; explanation: Explanation } | undefined;
  count = 0;

  constructor(digest: Digest) {
    this.#digest = digest;
  }

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  /** `heading` is the tool's own line, which holds `name`. */
  open(name: string, heading: string, explanation = new Explanation()): void {
    this.close();
    this.count++;
    this.#open = { at: this.#digest.at, name: detached(name), heading: detached(heading), explanation };
  }

  explain(line: string): void {
    this.#open?.explanation.add(line);
  }

  close(): void {
    if (!this.#open) return;
    const { at, name, heading, explanation } = this.#open;
    this.#open = undefined;
    const lines = explanation.lines();
    const key = sameness(lines, name);
    const group = this.#groups.get(key);
    if (group && ++group.count <= MAX_NAMES) group.others.push(name);
    if (group) return;
    if (this.#groups.size < MAX_GROUPS) this.#groups.set(key, { at, heading, lines, others: [], count: 1 });
    else this.#digest.noise("more failed tests");
  }

  /** Gives them to the digest. */
  finish(): void {
    this.close();
    const digest = this.#digest;
    const groups = [...this.#groups.values()];
    const reasonChars = Math.max(MIN_REASON_CHARS, Math.floor((0.7 * digest.room.bytes) / groups.length));
    for (const { at, heading, lines, others, count } of groups) {
      const isBrief = groups.length > MAX_SPREAD_OUT;
      digest.failedTest(isBrief ? `${heading} ${briefly(lines, reasonChars - heading.length)}` : heading, at);
      if (!isBrief) for (const line of lines) digest.main(line, at + 0.25);
      if (count === 1) continue;
      const label = `  ${count - 1} more ${lines.length > 0 ? "failed in the same way" : "failed"}:`;
      for (const line of wrapList(label, others)) digest.failedTest(line, at + 0.5);
    }
  }
}

/** Each test fails on a line of its own, and may be named in its stack. */
function sameness(lines: readonly string[], name: string): string {
  const ownWord = /([\w$]+)(?:\(\))?$/.exec(name)?.[1];
  const text = lines.join("\n").replace(LINE_NUMBERS, "").replaceAll(name, "");
  return ownWord ? text.replace(new RegExp(`(?<=[.:])${ownWord.replaceAll("$", "\\$")}\\b`, "g"), "") : text;
}

/** The start of the explanation, and its first place. */
function briefly(lines: readonly string[], maxChars: number): string {
  const trimmed = lines.map((line) => line.trim());
  const frame = trimmed.find((line) => /^(?:at|›) /.test(line) && HAS_PLACE.test(line)) ?? "";
  const place = /[^\s(]+:\d+(?::\d+)?/.exec(frame)?.[0];
  const reason = trimmed.filter((line) => !/^(?:at|›) /.test(line)).join(" | ");
  const room = Math.max(MIN_REASON_CHARS, maxChars - (place?.length ?? 0));
  return `— ${oneLine(reason, room)}${place ? ` (${place})` : ""}`;
}

function looksLikeReason(line: string): boolean {
  return trouble(line) !== undefined || /\b(?:want|wanted|expected|got)\b/i.test(line);
}
