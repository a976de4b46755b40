import { oneLine } from "pi-workbench-core/host/text";
import { formatRange, type LineRange, type TextDocument } from "../text/document.ts";

/** A declaration, a heading or a key. Its lines take in decorators and `export`. */
export interface OutlineEntry extends LineRange {
  /** Its own name, after those of the entries around it. */
  path: string[];
  /** How many names at the end of `path` its own declaration spells out. One, unless this says otherwise. */
  ownNames?: number;
  /** How many entries hold it, itself included. The length of `path`, unless this says otherwise. */
  depth?: number;
  /** The offset of its own name, where that is known. */
  nameAt?: number | undefined;
  /** Another name that it answers to, whole. */
  alias?: string | undefined;
  /** It gives way to another entry of its name. */
  isSecondary?: boolean | undefined;
  kind: string;
  /** A signature or a short value. */
  detail: string;
  /** Where the comment directly above it starts, or else `first`. */
  commentFirst: number;
  /** Whether no other code stands on its lines. */
  ownsLines: boolean;
}

/** In the order of the file. */
export type Outline = OutlineEntry[];

export interface SyntaxProblem {
  line: number;
  /** Where what could not be parsed ends, if that is known. */
  last?: number;
  message: string;
}

/** One parse of a file. */
export interface Parsed {
  outline(): Outline;
  errors(): SyntaxProblem[];
  /** Whether an error may be the parser's own. Ranges near it are in doubt all the same. */
  isKnownGap?: ((error: SyntaxProblem) => boolean) | undefined;
  /** Matches text that starts with a comment, where entries can have one. */
  commentOpening?: RegExp;
}

const MAX_DETAIL_CHARS = 100;

export const TOP_LEVEL = "top-level";

export function qualifiedName({ path }: OutlineEntry): string {
  return path.join(".").replaceAll(".[", "[");
}

/** A list of parameters, on one short line. */
export function detailOf(parameters: string): string {
  const flat = parameters.replace(/\s+/g, " ").replace(/^\( /, "(");
  return oneLine(flat.replace(/ ?,? ?\)$/, ")"), MAX_DETAIL_CHARS);
}

export function depthOf({ path, depth }: OutlineEntry): number {
  return depth ?? path.length;
}

/** The smallest entry that holds a whole range. */
export function enclosingSymbol(outline: Outline, { first, last }: LineRange): OutlineEntry | undefined {
  return outline.findLast((entry) => entry.first <= first && last <= entry.last);
}

/** `method Class.run 10-24`. */
export function describeSymbol(entry: OutlineEntry | undefined): string {
  return entry ? `${entry.kind} ${qualifiedName(entry)} ${formatRange(entry)}` : TOP_LEVEL;
}

/**
 * The syntax error, if any, for which an entry's range cannot be trusted. A parser that has failed may end a
 * declaration early, and what it leaves over comes out as errors or as entries of its own.
 */
export function errorNear(entry: OutlineEntry, parsed: Parsed, document: TextDocument): SyntaxProblem | undefined {
  const errors = parsed.errors();
  const indentOf = (line: number): number => document.line(line).search(/\S/);
  let below = entry.last + 1;
  while (below <= document.lineCount && indentOf(below) < 0) below++;
  // The line above may hold a decorator or a modifier, unless it ends a statement.
  const first = /[;}]\s*$|^\s*$/.test(document.line(entry.first - 1)) ? entry.first : entry.first - 1;
  const last = parsed.outline().some((other) => other.first === below) ? entry.last : below;
  const near = errors.find((error) => error.line <= last && (error.last ?? error.line) >= first);
  const seemsToGoOn = indentOf(below) > indentOf(entry.first);
  return near ?? (seemsToGoOn ? errors[0] : undefined);
}
