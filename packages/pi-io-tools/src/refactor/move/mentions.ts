// What is left once the languages have made their repairs: paths in prose, configuration and plain strings.
import { statSync } from "node:fs";
import { basename, dirname, extname, join, resolve, sep } from "node:path";
import type { Remark, Repairs } from "../../bindings/moving.ts";
import { type Layout, type PathMove, pathAfter } from "../../files/layout.ts";
import { languageOf } from "../../languages/index.ts";
import { MAX_PARSE_BYTES } from "../../syntax/limits.ts";

const PATH_LIKE = /[\p{L}\p{N}_@~#$./\\-]+/gu;
const ROUTE = /(?<![\w./-])\.\.?\/[\p{L}\p{N}_@./-]*[\p{L}\p{N}_]/gu;
const REASON = "These name the old path, and are not changed";

export function findMentions(moves: readonly PathMove[], layout: Layout, repairs: Repairs): Remark[] {
  const subjects = moves.map(({ from }) => new Subject(from, layout));
  return layout.files.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    const text = stats?.isFile() && stats.size <= MAX_PARSE_BYTES ? layout.textOf(path) : "";
    if (text.includes("\0")) return [];
    const offsets = [
      ...subjects.flatMap((subject) => subject.offsetsIn(text, path)),
      ...repairs.spellings.flatMap((spelling) => [...text.matchAll(spelling)].map(({ index }) => index)),
    ];
    const strays = strandedRoutes(text, path, moves, layout);
    return [
      ...offsets.map((offset) => ({ path, offset, reason: REASON })),
      ...strays.map((offset) => ({
        path,
        offset,
        reason: "These lead nowhere from the new place, and are not changed",
      })),
    ].filter(({ offset }) => !repairs.isSettled(path, offset));
  });
}

/** Relative paths in a moved file to something that stays behind. */
function strandedRoutes(text: string, path: string, moves: readonly PathMove[], layout: Layout): number[] {
  const newFolder = dirname(pathAfter(moves, path));
  if (newFolder === dirname(path)) return [];
  return [...text.matchAll(ROUTE)].flatMap(({ index, 0: route }) => {
    const target = resolve(dirname(path), route);
    return layout.kindOf(target) && pathAfter(moves, target) !== resolve(newFolder, route) ? index : [];
  });
}

/** A file or folder that moves, and the other files of its name, which a path may mean instead. */
class Subject {
  readonly #path: string;
  readonly #layout: Layout;
  readonly #isFolder: boolean;
  readonly #name: string;
  readonly #parts: string[];
  readonly #rivals: string[][];

  constructor(path: string, layout: Layout) {
    this.#path = path;
    this.#layout = layout;
    this.#isFolder = layout.kindOf(path) === "folder";
    this.#parts = (this.#isFolder ? path : withoutExtension(path)).split(sep);
    this.#name = this.#parts.at(-1) ?? "";
    const namesakes = layout.files.flatMap((file) => {
      const parts = (this.#isFolder ? dirname(file) : withoutExtension(file)).split(sep);
      const index = this.#isFolder ? parts.lastIndexOf(this.#name) : parts.length - 1;
      return parts[index] === this.#name ? parts.slice(0, index + 1).join(sep) : [];
    });
    this.#rivals = [...new Set(namesakes)]
      .filter((other) => other !== this.#parts.join(sep))
      .map((other) => other.split(sep));
  }

  offsetsIn(text: string, file: string): number[] {
    if (!text.includes(this.#name)) return [];
    return [...text.matchAll(PATH_LIKE)].flatMap(({ index, 0: token }) => {
      if (!token.includes(this.#name)) return [];
      const isQuoted = /["'`]/.test(text.charAt(index - 1)) && !languageOf(file);
      const parts = token.replace(/#[\w-]+$|\.+$/, "").split(/[\\/]+/);
      const isPath = parts.length > 1 || (this.#isFolder ? isQuoted : parts[0] !== this.#name || !extname(this.#path));
      const isMeant = (part: string, at: number): boolean =>
        this.#isNamedBy(part, at === parts.length - 1) && this.#isMeant(parts.slice(0, at + 1), file);
      return isPath && parts.some(isMeant) ? index + token.indexOf(this.#name) : [];
    });
  }

  /** A built file has another extension of the same family. */
  #isNamedBy(part: string, isLast: boolean): boolean {
    if (this.#isFolder || !isLast) return this.#isFolder && part === this.#name;
    if (part === this.#name || part === basename(this.#path)) return true;
    const server = languageOf(part)?.bindings;
    return server !== undefined && server === languageOf(this.#path)?.bindings && withoutExtension(part) === this.#name;
  }

  #isMeant(written: string[], file: string): boolean {
    const parts = [...written.slice(0, -1), this.#name];
    const bases = [dirname(file), this.#layout.root];
    if (bases.some((base) => join(base, ...parts) === this.#parts.join(sep))) return true;
    const shared = sharedEnd(parts, this.#parts);
    const rivalry = Math.max(0, ...this.#rivals.map((rival) => sharedEnd(parts, rival)));
    // `dist/a.js` beside a manifest is built from its `src/a.ts`.
    const steps = parts.filter((part) => part !== ".");
    const isBuilt = shared === steps.length - 1 && this.#parts.slice(0, -steps.length).join(sep) === dirname(file);
    if (isBuilt && shared > 0 && rivalry <= shared && !this.#isFolder) return true;
    if (parts[0]?.startsWith(".") && this.#layout.kindOf(join(dirname(file), ...written))) return false;
    // A folder's name is often a common word.
    return shared > rivalry && (shared > 1 || !this.#isFolder || /^[.@~#$]/.test(parts[0] ?? ""));
  }
}

function sharedEnd(a: readonly string[], b: readonly string[]): number {
  let count = 0;
  while (count < a.length && a.at(-1 - count) === b.at(-1 - count)) count++;
  return count;
}

function withoutExtension(path: string): string {
  return path.replace(/(?<=[^\\/])(?:\.d)?\.[^.\\/]+$/, "");
}
