import { readFileSync, realpathSync, statSync } from "node:fs";
import { UNDECODABLE_NAME } from "../files/file-set.ts";
import { type FileName, reasonOf } from "../files/locate.ts";
import { outlineOf } from "../syntax/code.ts";
import { MAX_PARSE_BYTES, TOO_LARGE } from "../syntax/limits.ts";
import type { Outline, SyntaxProblem } from "../syntax/outline.ts";
import { type Shape, unparsedLines } from "../syntax/pattern.ts";
import type { Syntax } from "../syntax/syntax.ts";
import { isTooDeep, parseTree, syntaxErrors } from "../syntax/tree.ts";
import type { LineRange } from "../text/document.ts";
import { textProblem } from "../text/encoding.ts";
import { Snapshot } from "../text/snapshot.ts";

interface ShapeMatch extends LineRange {
  /** Both count from 1, and the end is exclusive. */
  column: number;
  endColumn: number;
}

export interface SearchedFile extends FileName {
  snapshot: Snapshot;
  matches: ShapeMatch[];
  /** For each node that only a variant matches, that variant. */
  nearMisses: Shape["variants"];
  errors: SyntaxProblem[];
  /** The lines of macros that hold the pattern's words, and that it cannot see into. */
  unparsed: number[];
  /** Undefined for a file that is nested too deeply to have one. */
  outline(): Outline | undefined;
}

/** Undefined if the file is gone or lacks one of `words`. `skipped` is a clause that follows its name. */
export async function searchFile(
  file: FileName,
  syntax: Syntax,
  shape: Shape,
  words: readonly string[],
): Promise<SearchedFile | { skipped: string } | undefined> {
  let bytes: Buffer;
  try {
    const stats = statSync(file.real, { throwIfNoEntry: false });
    if (!stats && file.real.includes("\uFFFD")) return { skipped: UNDECODABLE_NAME };
    if (!stats?.isFile()) return undefined;
    if (stats.size > MAX_PARSE_BYTES) return { skipped: TOO_LARGE };
    bytes = readFileSync(file.real);
  } catch (error) {
    return { skipped: `cannot be read: ${reasonOf(error)}` };
  }
  const problem = textProblem(bytes);
  if (problem) return { skipped: problem };
  if (!words.every((word) => holdsWord(bytes, word))) return undefined;

  const snapshot = new Snapshot(bytes);
  const { document } = snapshot;
  const root = await parseTree(syntax.grammar, syntax.patterns.unfold?.(document.text) ?? document.text);
  const matches: ShapeMatch[] = [];
  const nearMisses: Shape["variants"] = [];
  for (const node of root.findAll({ rule: { any: [shape.rule, ...shape.variants.map(({ rule }) => rule)] } })) {
    if (shape.variants.length > 0 && !node.matches({ rule: shape.rule })) {
      nearMisses.push(...shape.variants.filter(({ rule }) => node.matches({ rule })).slice(0, 1));
      continue;
    }
    const { start, end } = node.range();
    const first = document.lineAt(start.index);
    const last = document.lineAt(Math.max(start.index, end.index - 1));
    if (first > document.lineCount) continue;
    matches.push({
      first,
      last,
      column: Math.max(0, start.index - document.start(first)) + 1,
      endColumn: end.index - document.start(last) + 1,
    });
  }
  const outline = (): Outline | undefined =>
    isTooDeep(root) ? undefined : outlineOf(syntax.declarations, root, document);
  return {
    shown: file.shown,
    real: realpathSync.native(file.real),
    snapshot,
    matches,
    nearMisses,
    errors: syntaxErrors(root),
    unparsed: unparsedLines(syntax, root, words),
    outline,
  };
}

function holdsWord(bytes: Buffer, word: string): boolean {
  const isLetter = (at: number): boolean => /[A-Za-z_]/.test(String.fromCharCode(bytes[at] ?? 0));
  const length = Buffer.byteLength(word);
  for (let at = bytes.indexOf(word); at >= 0; at = bytes.indexOf(word, at + 1)) {
    if (!isLetter(at - 1) && !isLetter(at + length)) return true;
  }
  return false;
}
