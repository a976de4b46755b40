import { splitLines } from "./anchor.ts";

/** A file's text, with its lines numbered as `splitLines` numbers them. */
export class Source {
  readonly text: string;
  /** Where each line starts, as far as anyone has asked. */
  readonly #starts: number[];
  #lines?: string[];

  constructor(text: string) {
    this.text = text;
    this.#starts = [text.startsWith("\uFEFF") ? 1 : 0];
  }

  // fallow-ignore-next-line unused-class-member -- A released export, which the packages reach through a promise.
  get lines(): string[] {
    this.#lines ??= splitLines(this.text);
    return this.#lines;
  }

  /** One line, counted from 1. Far cheaper than `lines` when only a few are wanted. */
  line(number: number): string | undefined {
    const { text } = this;
    const starts = this.#starts;
    while (starts.length <= number) {
      const newline = text.indexOf("\n", starts.at(-1));
      if (newline < 0) break;
      starts.push(newline + 1);
    }
    const start = starts[number - 1];
    const next = starts[number];
    if (start === undefined || start === text.length) return undefined;
    if (next === undefined) return text.slice(start);
    return text.slice(start, text[next - 2] === "\r" ? next - 2 : next - 1);
  }
}
