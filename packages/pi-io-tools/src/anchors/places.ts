import type { TextDocument } from "../text/document.ts";

// Indexing a file costs about as much as this many passes over it.
const PASSES_BEFORE_INDEX = 8;

/** Finds the lines that have a given text. Most edits ask a few times, and a diff once for each line. */
export class Places {
  readonly #lines: readonly string[];
  #passes = 0;
  #index: Map<string, number[]> | undefined;

  constructor(document: TextDocument) {
    this.#lines = document.lines;
  }

  of(text: string): number[] {
    const lines = this.#lines;
    if (++this.#passes > PASSES_BEFORE_INDEX) {
      this.#index ??= Map.groupBy(
        lines.map((_, index) => index + 1),
        (line) => lines[line - 1] ?? "",
      );
      return this.#index.get(text) ?? [];
    }
    const places: number[] = [];
    for (let at = lines.indexOf(text); at >= 0; at = lines.indexOf(text, at + 1)) places.push(at + 1);
    return places;
  }
}
