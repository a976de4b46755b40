import { parse } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import type { Bindings } from "../../bindings/bindings.ts";
import type { Imports } from "../../bindings/imports.ts";
import { isMoved, type Moving, type Remark, Repairs } from "../../bindings/moving.ts";
import { type Layout, layoutAfter, type PathMove, pathAfter } from "../../files/layout.ts";
import { LANGUAGES, languageOf } from "../../languages/index.ts";
import { MAX_PARSE_BYTES, TOO_LARGE } from "../../syntax/limits.ts";

interface Mover {
  bindings: Bindings;
  imports: Imports;
  moving: Moving;
}

export interface Repaired {
  /** The move that was asked for, and those that it implies. */
  moves: PathMove[];
  repairs: Repairs;
  /** Files that import something which moves, or would once it has moved. */
  importers: string[];
}

const FILES_AT_A_TIME = 100;

/** Asks each language of the project what a move needs. Any of them may import a file of another type. */
export async function repairMove(move: PathMove, before: Layout, signal: AbortSignal | undefined): Promise<Repaired> {
  const movers = await moversOf(before.files);
  const implied = movers.flatMap(({ moving }) => moving.companions?.(move, before) ?? []);
  const moves = [move, ...implied.filter(({ from }) => before.kindOf(from))];
  const after = layoutAfter(before, moves, new Map());
  const repaired: Repaired = { moves, repairs: new Repairs(), importers: [] };
  for (const mover of movers) {
    const suspects = await suspectsOf(mover, before, after, repaired, signal);
    await mover.moving.repair({ moves, before, after, suspects }, repaired.repairs);
  }
  return repaired;
}

async function moversOf(files: readonly string[]): Promise<Mover[]> {
  const present = new Set(files.map(languageOf));
  const movers = new Map<Moving, Mover>();
  for (const language of LANGUAGES.filter((candidate) => present.has(candidate))) {
    const moving = await language.moving?.();
    const bindings = moving && (await language.bindings?.());
    const imports = moving && (await language.imports?.());
    if (moving && bindings && imports) movers.set(moving, { bindings, imports, moving });
  }
  return [...movers.values()];
}

async function suspectsOf(
  { bindings, imports }: Mover,
  before: Layout,
  after: Layout,
  { moves, repairs, importers }: Repaired,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const resolveBefore = imports.resolverFor(before);
  const resolveAfter = imports.resolverFor(after);
  const names = moves.flatMap(({ from }) => [parse(from).name, parse(parse(from).dir).base]);
  const suspects: string[] = [];
  const files = before.files.filter((path) => bindings.server.isSource(path) || bindings.opaque.test(path));
  for (const [index, path] of files.entries()) {
    if (index % FILES_AT_A_TIME === 0) await nextTick(undefined, { signal });
    const text = before.textOf(path);
    if (text.length > MAX_PARSE_BYTES) {
      repairs.warnings.push(...tooLarge(path, text.indexOf(names[0] ?? ""), moves));
      continue;
    }
    const specifiers = imports.scan(text).map(({ specifier }) => specifier);
    const targets = specifiers.flatMap((specifier) => resolveBefore(specifier, path));
    const isCaptured = (): boolean =>
      specifiers.flatMap((specifier) => resolveAfter(specifier, pathAfter(moves, path))).join() !== targets.join();
    const isImporter = targets.some((target) => isMoved(moves, target)) || isCaptured();
    if (isImporter) importers.push(path);
    if (isImporter || isMoved(moves, path) || names.some((name) => text.includes(name))) suspects.push(path);
  }
  return suspects;
}

/** `offset` is that of the moved name, if the file holds it. */
function tooLarge(path: string, offset: number, moves: readonly PathMove[]): Remark[] {
  if (offset < 0 && !isMoved(moves, path)) return [];
  return [{ path, offset: Math.max(0, offset), reason: `This file ${TOO_LARGE}, and is not repaired` }];
}
