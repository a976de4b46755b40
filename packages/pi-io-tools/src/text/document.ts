const CARRIAGE_RETURN = 13;
export const BOM = "\uFEFF";

/** An inclusive range of lines. */
export interface LineRange {
  first: number;
  last: number;
}

/** A file's exact text, seen as lines. Lines count from 1 and end at LF or CRLF, as core's anchors number them. */
export class TextDocument {
  readonly text: string;
  /** Without their endings or a byte order mark. */
  readonly lines: string[] = [];
  readonly #starts: number[] = [];

  constructor(text: string) {
    this.text = text;
    for (let start = text.startsWith(BOM) ? 1 : 0; start < text.length; ) {
      const newline = text.indexOf("\n", start);
      const end = newline < 0 ? text.length : newline - Number(text.charCodeAt(newline - 1) === CARRIAGE_RETURN);
      this.#starts.push(start);
      this.lines.push(text.slice(start, end));
      start = newline < 0 ? text.length : newline + 1;
    }
  }

  get lineCount(): number {
    return this.lines.length;
  }

  line(line: number): string {
    return this.lines[line - 1] ?? "";
  }

  slice({ first, last }: LineRange): string[] {
    return this.lines.slice(Math.max(0, first - 1), Math.max(0, last));
  }

  /** The offset at which a line starts. Past the last line, the end of the text. */
  start(line: number): number {
    return this.#starts[line - 1] ?? this.text.length;
  }

  /** Empty for a last line that has none. */
  ending(line: number): string {
    return this.text.slice(this.start(line) + this.line(line).length, this.start(line + 1));
  }

  /** The ending that a new line beside this one should have. */
  endingNear(line: number): string {
    return this.ending(line) || (line > 1 && this.ending(line - 1)) || "\n";
  }

  /** The line that holds an offset. After a final newline that is the line which would come next. */
  lineAt(offset: number): number {
    if (offset >= this.text.length && this.text.endsWith("\n")) return this.lineCount + 1;
    let [low, high] = [1, this.lineCount];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.start(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  isLineStart(offset: number): boolean {
    return this.start(this.lineAt(offset)) === offset;
  }
}

export function linesOf({ first, last }: LineRange): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}

/** Widens ranges, given in order, by `context` lines within a file, and joins those that then touch. */
export function widen(ranges: readonly LineRange[], context: number, lineCount: number): LineRange[] {
  const joined: LineRange[] = [];
  for (const range of ranges) {
    const [first, last] = [Math.max(1, range.first - context), Math.min(lineCount, range.last + context)];
    const previous = joined.at(-1);
    if (previous && first <= previous.last + 1) previous.last = Math.max(previous.last, last);
    else if (first <= last) joined.push({ first, last });
  }
  return joined;
}

/** `7`, or `7-12`. */
export function formatRange({ first, last }: LineRange): string {
  return first === last ? String(first) : `${first}-${last}`;
}
