import type { LineRange } from "../text/document.ts";

export interface TextMatch extends LineRange {
  /** Where it starts on its first line, in bytes. */
  column: number;
}

export interface FileMatches {
  path: string;
  count: number;
  /** The number of lines that its matches cover. */
  lineCount: number;
  /** The first few. Empty in files that come too late to be shown. */
  matches: TextMatch[];
}

interface JsonText {
  text?: string;
  bytes?: string;
}

interface JsonMatch {
  type: "match";
  data: { path: JsonText; lines: JsonText; line_number: number; submatches: { start: number; end: number }[] };
}

interface JsonEnd {
  type: "end";
  data: { path: JsonText; binary_offset: number | null };
}

const BINARY_NOTE = /^(.*): binary file matches \(found .*\n/gm;

/** Gathers ripgrep's records, which come file by file in any order. */
export class Collector {
  readonly #files = new Map<string, FileMatches>();
  readonly #keep: number;
  /** The files that come first by path, as far as they are needed to make up `keep` matches. */
  #leading: FileMatches[] = [];
  #current: FileMatches | undefined;
  #unfinished = "";

  readonly #accepts: (path: string) => boolean;
  readonly #withNul = new Set<string>();

  constructor(keep: number, accepts: (path: string) => boolean) {
    this.#keep = keep;
    this.#accepts = accepts;
  }

  has(path: string): boolean {
    return this.#files.has(path) || this.#withNul.has(path);
  }

  /** The files that match and hold a NUL. ripgrep stopped listing their lines there, so those are forgotten. */
  takeOutFilesWithNul(): string[] {
    for (const path of this.#withNul) this.#files.delete(path);
    this.#leading = this.#leading.filter(({ path }) => !this.#withNul.has(path));
    return [...this.#withNul].filter(this.#accepts);
  }

  endRun(): void {
    this.#withoutNotes(this.#unfinished);
    this.#unfinished = "";
  }

  files(): FileMatches[] {
    return [...this.#files.values()].sort(byPath);
  }

  takeCounts(records: string): void {
    this.#each(records, (file, rest) => {
      file.count = Number(rest);
      file.lineCount = file.count;
    });
  }

  takeLines(records: string): void {
    this.#each(records, (file, rest) => {
      file.lineCount++;
      if (file.count++ >= this.#keep || this.#current !== file) return;
      const line = Number.parseInt(rest, 10);
      file.matches.push({
        first: line,
        last: line,
        column: Number.parseInt(rest.slice(rest.indexOf(":") + 1), 10) - 1 || 0,
      });
    });
  }

  takeJson(records: string): void {
    const decode = ({ text, bytes = "" }: JsonText): Buffer =>
      text === undefined ? Buffer.from(bytes, "base64") : Buffer.from(text);
    for (const json of records.split("\n").filter((text) => /^\{"type":"(?:match|end)"/.test(text))) {
      const record: JsonMatch | JsonEnd = JSON.parse(json);
      const path = decode(record.data.path).toString();
      if (record.type === "end" && record.data.binary_offset !== null) this.#withNul.add(path);
      if (record.type === "end") continue;
      const { lines, line_number: firstLine, submatches } = record.data;
      const file = this.#file(path);
      const block = decode(lines);
      let [line, lineStart, counted] = [firstLine, 0, 0];
      const advance = (offset: number): number => {
        for (let end = block.indexOf(10, lineStart); end >= 0 && end < offset; end = block.indexOf(10, lineStart)) {
          [line, lineStart] = [line + 1, end + 1];
        }
        return line;
      };
      for (const { start, end } of submatches) {
        const match = { first: advance(start), column: start - lineStart, last: advance(end - 1) };
        file.lineCount += match.last - Math.max(match.first - 1, counted);
        counted = match.last;
        if (file.count++ < this.#keep && this.#current === file) file.matches.push(match);
      }
    }
  }

  // A record is `path NUL rest LF`, and a path may hold an LF itself.
  #each(records: string, take: (file: FileMatches, rest: string) => void): void {
    const text = this.#unfinished + records;
    let [start, path] = [0, ""];
    let file: FileMatches | undefined;
    for (let nul = text.indexOf("\0"); nul >= 0; nul = text.indexOf("\0", start)) {
      if (!file || nul - start !== path.length || !text.startsWith(path, start)) {
        path = this.#withoutNotes(text.slice(start, nul));
        file = this.#file(path);
      }
      start = text.indexOf("\n", nul) + 1;
      take(file, text.slice(nul + 1, start - 1));
    }
    this.#unfinished = text.slice(start);
  }

  /** Notes on binary files are lines without a NUL, between the records. */
  #withoutNotes(text: string): string {
    for (const [, path = ""] of text.matchAll(BINARY_NOTE)) this.#withNul.add(path);
    return text.replace(BINARY_NOTE, "");
  }

  #file(path: string): FileMatches {
    const known = this.#files.get(path);
    if (known) return known;
    const file = { path, count: 0, lineCount: 0, matches: [] };
    if (!this.#accepts(path)) return file;
    this.#files.set(path, file);
    if (this.#keep === 0) return file;
    const position = this.#leading.findLastIndex((other) => byPath(other, file) < 0) + 1;
    this.#leading.splice(position, 0, file);
    let before = 0;
    const needed = this.#leading.findIndex(({ count }) => {
      before += count;
      return before >= this.#keep;
    });
    if (needed >= 0) for (const late of this.#leading.splice(needed + 1)) late.matches = [];
    this.#current = this.#leading[position];
    return file;
  }
}

function byPath(a: FileMatches, b: FileMatches): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}
