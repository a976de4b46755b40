import { relative, sep } from "node:path";
import { type Layout, type PathMove, pathAfter } from "../files/layout.ts";
import type { Splice } from "../text/splice.ts";

/** How a language keeps its files working when some are moved. */
export interface Moving {
  /** Other moves that this one implies, such as that of a file's stub. Those whose `from` is missing are dropped. */
  companions?(move: PathMove, layout: Layout): PathMove[];
  /** Mends what would lead a server from a copy of the project back to the original. */
  prepareCopy?(root: string, copy: string): void;
  /** Notes in `repairs` all that has to change. */
  repair(relocation: Relocation, repairs: Repairs): Promise<void>;
}

export interface Relocation {
  moves: readonly PathMove[];
  before: Layout;
  /** With every file in its new place, and none changed yet. */
  after: Layout;
  /** The language's files that move, hold a moved name, or have an import that would lead elsewhere. */
  suspects: readonly string[];
}

/** Something about a place in a file, which has its old path here. `reason` is a sentence without its full stop. */
export interface Remark {
  path: string;
  offset: number;
  reason: string;
}

/** What the languages have found that a move needs. Paths and offsets are those before the move. */
export class Repairs {
  readonly splices = new Map<string, Splice[]>();
  /** New files, with their texts. */
  readonly created = new Map<string, string>();
  /** What would break, and cannot be repaired. */
  readonly blockers: Remark[] = [];
  /** What may break, and no compiler would notice. */
  readonly warnings: Remark[] = [];
  /** Other ways to write what is moved, such as a module's dotted name. Global patterns. */
  readonly spellings: RegExp[] = [];
  readonly #settled = new Map<string, { from: number; to: number }[]>();

  change(path: string, splice: Splice): void {
    this.settle(path, splice);
    this.splices.set(path, [...(this.splices.get(path) ?? []), splice]);
  }

  /** Says that a piece of text has been understood, so that it is not listed as a mention. */
  settle(path: string, range: { from: number; to: number }): void {
    if (!this.#settled.has(path)) this.#settled.set(path, []);
    this.#settled.get(path)?.push(range);
  }

  isSettled(path: string, offset: number): boolean {
    return this.#settled.get(path)?.some(({ from, to }) => from <= offset && offset < to) ?? false;
  }
}

/** A path from a folder, with forward slashes. */
export function routeFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

export function isMoved(moves: readonly PathMove[], path: string): boolean {
  return pathAfter(moves, path) !== path;
}
