/** A cursor over the text of a sed or awk program. */
export class Scanner {
  readonly #text: string;
  #position = 0;

  constructor(text: string) {
    this.#text = text;
  }

  get done(): boolean {
    return this.#position >= this.#text.length;
  }

  /** Consumes what the sticky `pattern` matches here, if it does. */
  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#position;
    const match = pattern.exec(this.#text)?.[0];
    this.#position += match?.length ?? 0;
    return match;
  }

  next(): string {
    return this.#text.charAt(this.#position++);
  }

  /** Consumes up to and including an unescaped `delimiter`. Returns false when the line ends first. */
  skipTo(delimiter: string, kind: "regex" | "text"): boolean {
    while (!this.done) {
      const character = this.next();
      if (character === delimiter) return true;
      if (character === "\n") return false;
      if (character === "\\") this.next();
      else if (character === "[" && kind === "regex" && !this.#skipBrackets()) return false;
    }
    return false;
  }

  // A delimiter between brackets is an ordinary character.
  #skipBrackets(): boolean {
    return this.take(/\^?\]?(?:\[:\w+:\]|\[(?![:.=])|[^[\]\n])*\]/y) !== undefined;
  }
}
