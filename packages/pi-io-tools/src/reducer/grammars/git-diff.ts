import type { Digest } from "../digest.ts";
import type { Grammar } from "../grammar.ts";

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const NOTE = /^(?:(?:new|deleted) file mode|(?:old|new) mode|(?:rename|copy) from|Binary files) /;

/** Reads a patch: one line with the counts for each file, and then its hunks, unchanged, while there is room. */
export class PatchReader {
  /** False once a hunk has fewer lines than its heading promised. */
  intact = true;
  readonly #digest: Digest;
  #file: { at: number; name: string; notes: string[]; added: number; removed: number } | undefined;
  #oldLeft = 0;
  #newLeft = 0;

  constructor(digest: Digest) {
    this.#digest = digest;
  }

  /** Whether the line was part of a patch. */
  read(line: string): boolean {
    if (this.#oldLeft + this.#newLeft > 0 && this.#readHunkLine(line)) return true;
    if (line.startsWith("diff --git ")) {
      this.endFile();
      const name = /^diff --git .* "?b\/(.*?)"?$/.exec(line)?.[1] ?? line.slice("diff --git ".length);
      this.#file = { at: this.#digest.at, name, notes: [], added: 0, removed: 0 };
      return true;
    }
    if (!this.#file) return false;
    const hunk = HUNK.exec(line);
    if (hunk) [this.#oldLeft, this.#newLeft] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
    if (hunk || line.startsWith("\\ ")) this.#digest.detail(line);
    else if (NOTE.test(line)) this.#file.notes.push(line.startsWith("Binary") ? "binary" : line);
    else return /^(?:index |--- |\+\+\+ |(?:dis)?similarity index |(?:rename|copy) to )/.test(line);
    return true;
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
