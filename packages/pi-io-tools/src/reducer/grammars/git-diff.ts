import type { Digest } from "../digest.ts";
import type { Grammar } from "../grammar.ts";

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const NOTE = /^(?:(?:new|deleted) file mode|(?:old|new) mode|(?:rename|copy) from|Binary files) /;

// Go starts its verdicts with three dashes too.
const HEADER = /^(?:index |--- (?!(?:FAIL|PASS|SKIP): )|\+\+\+ |(?:dis)?similarity index )/;

/** Reads a patch: one line with the counts for each file, and then its hunks, unchanged, while there is room. */
export class PatchReader {
  /** False once a hunk has fewer lines than its heading promised. */
  intact = true;
  readonly #digest: Digest;
  #file: { at: number; name: string; notes: string[]; added: number; removed: number } | undefined;
  #oldLeft = 0;
  #newLeft = 0;
  #inHeader = false;

  constructor(digest: Digest) {
    this.#digest = digest;
  }

  /** Whether the line was part of a patch. */
  read(line: string): boolean {
    if (this.#oldLeft + this.#newLeft > 0 && this.#readHunkLine(line)) return true;
    if (line.startsWith("diff --git ")) {
      this.endFile();
      const name = fileName(line.slice("diff --git ".length));
      this.#inHeader = true;
      this.#file = { at: this.#digest.at, name, notes: [], added: 0, removed: 0 };
      return true;
    }
    if (!this.#file) return false;
    const hunk = HUNK.exec(line);
    if (hunk) [this.#oldLeft, this.#newLeft] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
    if (hunk || line.startsWith("\\ ")) {
      this.#inHeader = false;
      this.#digest.detail(line);
      return true;
    }
    if (!this.#inHeader) return false;
    const newName = /^(?:rename|copy) to (.*)/.exec(line)?.[1];
    if (newName) this.#file.name = newName;
    else if (NOTE.test(line)) this.#file.notes.push(line.startsWith("Binary") ? "binary" : line);
    else this.#inHeader = HEADER.test(line);
    return this.#inHeader;
  }

  endFile(): void {
    if (this.#oldLeft !== 0 || this.#newLeft !== 0) this.intact = false;
    if (!this.#file) return;
    const { at, name, notes, added, removed } = this.#file;
    this.#digest.main(`diff ${name} (${[`+${added}/-${removed}`, ...notes].join(", ")}; line ${at})`, at);
    this.#file = undefined;
  }

  #readHunkLine(line: string): boolean {
    const mark = line[0] ?? " ";
    if (!this.#file || !" +-\\".includes(mark)) {
      this.intact = false;
      return false;
    }
    if (mark === "+") this.#file.added++;
    if (mark === "-") this.#file.removed++;
    if (mark === " " || mark === "-") this.#oldLeft--;
    if (mark === " " || mark === "+") this.#newLeft--;
    this.#digest.detail(line);
    return true;
  }
}

/** Git gives the name twice, behind prefixes that depend on its settings. Two different names are both kept. */
function fileName(names: string): string {
  const middle = Math.floor(names.length / 2);
  const [before, after] = [names.slice(0, middle), names.slice(middle + 1)];
  if (before === after) return after;
  const [oldName, newName = ""] = [before, after].map((name) => name.replace(/^("?)\w\//, "$1"));
  return oldName === newName ? newName : names;
}

export const gitDiff: Grammar = {
  name: "git diff",
  family: "git",
  signature: /^diff --git /m,
  start(digest) {
    const patch = new PatchReader(digest);
    let onlyPatch = true;
    return {
      read(line) {
        if (patch.read(line)) return;
        onlyPatch = false;
        // A merge's combined diff has another grammar.
        if (line.startsWith("diff --cc ")) patch.intact = false;
        digest.other(line);
      },
      finish(exitCode) {
        patch.endFile();
        if (!patch.intact) return "mismatch";
        // With `--exit-code` or `--no-index`, 1 only means that there are differences.
        return exitCode === 1 && onlyPatch ? "failed" : "passed";
      },
    };
  },
};
