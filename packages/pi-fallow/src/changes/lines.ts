/** A file cut into lines that can be changed and joined again, with every other byte as it was. */
export class Lines {
  readonly #mark: string;
  /** Each with its own ending. */
  readonly #lines: string[];
  readonly #ending: string;

  constructor(text: string) {
    this.#mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    this.#lines = text.slice(this.#mark.length).split(/(?<=\n)/);
    this.#ending = /\r?\n/.exec(text)?.[0] ?? "\n";
  }

  /** Counted from 1, and without its ending. Empty past either end. */
  at(line: number): string {
    return this.#lines[line - 1]?.replace(/\r?\n$/, "") ?? "";
  }

  replace(line: number, text: string): void {
    this.#lines[line - 1] = text + (this.#endingOf(line) ?? "");
  }

  /** With that line's indentation. The lines below move down, so work from the bottom up. */
  insertAbove(line: number, text: string): void {
    const [indent] = /^[ \t]*/.exec(this.at(line)) ?? [""];
    if (line > 1 && !this.#endingOf(line - 1)) this.#lines[line - 2] += this.#ending;
    this.#lines.splice(line - 1, 0, indent + text + (this.#endingOf(line) ?? this.#ending));
  }

  toString(): string {
    return this.#mark + this.#lines.join("");
  }

  #endingOf(line: number): string | undefined {
    return /\r?\n$/.exec(this.#lines[line - 1] ?? "")?.[0];
  }
}
