import { formatRange, type LineRange, type TextDocument } from "../text/document.ts";
import { nearNames } from "../text/similarity.ts";

/** A declaration, a heading or a key. Its lines take in decorators and `export`. */
export interface OutlineEntry extends LineRange {
  /** Its own name, after those of the entries around it. */
  path: string[];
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
  /** Matches text that starts with a comment, where entries can have one. */
  commentOpening?: RegExp;
}

const TOP_LEVEL = "top-level";
const MAX_CANDIDATES = 20;

export function qualifiedName({ path }: OutlineEntry): string {
  return path.join(".").replaceAll(".[", "[");
}

/** Finds `helper`, `Class.method`, `top-level.helper`, or `name@12` for the one that holds line 12. */
export function findSymbol(outline: Outline, query: string, file: string): OutlineEntry {
  const [, name = query, line] = /^(.+)@(\d+)$/s.exec(query) ?? [];
  const rooted = (entry: OutlineEntry): string => `${TOP_LEVEL}.${qualifiedName(entry)}`;
  const endsWithName = (entry: OutlineEntry): boolean =>
    entry.path.some((_, from) => qualifiedName({ ...entry, path: entry.path.slice(from) }) === name);
  const matches = outline
    .filter((entry) => rooted(entry) === name || endsWithName(entry))
    .filter((entry) => !line || (entry.commentFirst <= Number(line) && Number(line) <= entry.last));
  const [match] = matches;
  if (match && matches.length === 1) return match;
  if (!match) {
    const near = nearNames(
      name.split(".").at(-1) ?? name,
      outline.map(({ path }) => path.at(-1) ?? ""),
    );
    const names = outline
      .filter(({ path }) => near.includes(path.at(-1) ?? ""))
      .slice(0, 5)
      .map(qualifiedName);
    const advice = names.length > 0 ? `Did you mean ${names.join(" or ")}?` : "Read it with map: true to list them.";
    throw new Error(`${file} has no symbol ${query}. ${advice}`);
  }
  const candidates = matches.slice(0, MAX_CANDIDATES).map((entry) => {
    const plain = qualifiedName(entry);
    const isSuffix = entry.path.length === 1 || matches.some((other) => qualifiedName(other).endsWith(`.${plain}`));
    const hasTwin = matches.some((other) => other !== entry && qualifiedName(other) === plain);
    return `${isSuffix ? rooted(entry) : plain}${hasTwin ? `@${entry.first}` : ""} (${entry.kind}, line ${formatRange(entry)})`;
  });
  const more = matches.length > MAX_CANDIDATES ? [`and ${matches.length - MAX_CANDIDATES} more`] : [];
  throw new Error([`${query} is ambiguous in ${file}. Use one of:`, ...candidates, ...more].join("\n"));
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
