import { detached } from "./lines.ts";

export interface Line {
  /** In the whole output, from 1. */
  number: number;
  text: string;
}

export interface Size {
  lines: number;
  bytes: number;
}

/** The room left in a result. */
export class Budget {
  readonly left: Size;

  constructor(size: Size) {
    this.left = { ...size };
  }

  /** Takes lines in order while they fit, using at most `share` of the room that is left. */
  take(lines: readonly Line[], share = 1): Line[] {
    const floor = { lines: this.left.lines * (1 - share), bytes: this.left.bytes * (1 - share) };
    const taken: Line[] = [];
    for (const line of lines) {
      const bytes = Buffer.byteLength(line.text) + 1;
      if (this.left.lines - 1 < floor.lines || this.left.bytes - bytes < floor.bytes) break;
      this.left.lines--;
      this.left.bytes -= bytes;
      taken.push(line);
    }
    return taken;
  }

  holds(lines: readonly Line[]): boolean {
    return new Budget(this.left).take(lines).length === lines.length;
  }
}

/** The first lines of a kind, as many as could ever be shown, and the count of them all. */
export class FirstLines {
  readonly lines: Line[] = [];
  readonly #limit: number;
  count = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(number: number, text: string): void {
    if (this.count++ < this.#limit) this.lines.push({ number, text: detached(text) });
  }

  get isFull(): boolean {
    return this.count > this.#limit;
  }
}

/** The last lines of a kind, in a ring, because this sees every line of the output. */
export class LastLines {
  readonly #texts: string[] = [];
  readonly #numbers: number[] = [];
  readonly #limit: number;
  #next = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(number: number, text: string): void {
    this.#texts[this.#next] = text;
    this.#numbers[this.#next] = number;
    if (++this.#next >= this.#limit) this.#next = 0;
  }

  /** Up to `count` lines, the latest first. */
  newest(count = this.#limit): Line[] {
    const held = this.#texts.length;
    return Array.from({ length: Math.min(count, held) }, (_, back) => {
      const index = (this.#next - 1 - back + held) % held;
      return { text: this.#texts[index] ?? "", number: this.#numbers[index] ?? 0 };
    });
  }
}

export function inOrder(lines: readonly Line[]): Line[] {
  return lines.toSorted((a, b) => a.number - b.number);
}
