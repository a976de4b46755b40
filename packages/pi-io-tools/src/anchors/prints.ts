import type { TextDocument } from "../text/document.ts";

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/** Stands for a line's whole text where that cannot be kept. Sessions store it, so it must never change. */
export function printOf(text: string): number {
  let hash = FNV_OFFSET;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return hash | 0;
}

const indexes = new WeakMap<TextDocument, PrintIndex>();

/** A document's lines as prints. */
export class PrintIndex {
  readonly prints: number[];
  /** Zero for a print that several lines have. */
  #lines: Map<number, number> | undefined;

  private constructor(document: TextDocument) {
    this.prints = document.lines.map(printOf);
  }

  static of(document: TextDocument): PrintIndex {
    const index = indexes.get(document) ?? new PrintIndex(document);
    indexes.set(document, index);
    return index;
  }

  /** The line that has this print, if exactly one has. */
  onlyLineWith(print: number): number | undefined {
    if (!this.#lines) {
      const lines = new Map<number, number>();
      for (const [index, each] of this.prints.entries()) lines.set(each, lines.has(each) ? 0 : index + 1);
      this.#lines = lines;
    }
    return this.#lines.get(print) || undefined;
  }
}
