import { formatRange } from "../text/document.ts";
import { nearNames } from "../text/similarity.ts";
import { type Outline, type OutlineEntry, qualifiedName, TOP_LEVEL } from "./outline.ts";

const MAX_CANDIDATES = 20;

/** Other ways to write a name, each applied on top of the last, until one names an entry. */
const RESPELLINGS: ((name: string) => string)[] = [
  (name) => name,
  (name) => name.replace(/^(["'`])(.*)\1$/s, "$2"),
  // A test under its groups, as its runner prints it.
  (name) => name.replace(/ [>›] /g, "."),
  (name) => name.replace(/::|\.prototype\.|(?<=\w)#/g, ".").replace(/^(?:(?:module\.)?exports|this)?\./, ""),
  // `(*Box).open`, `<Box as Trait>.open`.
  (name) => name.replace(/^\((?:\w+ )?\*?([^()]+)\)[. ]|^<(.+?) as .+>\./, "$1$2."),
  // `Box<T>.open`, `Box[T].open`, `open()`.
  (name) => name.replace(/(?<=\w)(?:<[^.]*>|\[[^.]*\]|\(.*\))(?=\.|$)/g, ""),
];

/** Finds `helper`, `Class.method`, `top-level.helper`, or `name@12` for the one that holds line 12. */
export function findSymbol(outline: Outline, query: string, file: string): OutlineEntry {
  const [, name = query, line] = /^(.+)@(\d+)$/s.exec(query) ?? [];
  const atLine = outline.filter((entry) => !line || (entry.commentFirst <= Number(line) && Number(line) <= entry.last));
  const matches = entriesNamed(atLine, name);
  const [match] = matches;
  if (!match) throw new Error(`${file} has no symbol ${query}. ${adviceFor(outline, name)}`);
  if (matches.length > 1)
    throw new Error([`${query} is ambiguous in ${file}. Use one of:`, ...choices(matches)].join("\n"));
  return match;
}

function entriesNamed(outline: Outline, written: string): Outline {
  let name = written;
  for (const respell of RESPELLINGS) {
    name = respell(name);
    const named = outline.filter((entry) => answersTo(entry, name));
    const primary = named.filter(({ isSecondary }) => !isSecondary);
    if (named.length > 0) return primary.length > 0 ? narrowed(primary, written) : named;
  }
  return [];
}

function answersTo(entry: OutlineEntry, name: string): boolean {
  const tails = entry.path.map((_, from) => qualifiedName({ ...entry, path: entry.path.slice(from) }));
  const asMapped = `${entry.kind} ${entry.path.at(-1)}`;
  if (name === entry.alias) return true;
  return tails.includes(name) || name === rooted(entry) || (entry.isSecondary === true && name === asMapped);
}

/** Of overloads, the one whose parameters were written out. */
function narrowed(entries: Outline, written: string): Outline {
  const wanted = parametersIn(written);
  if (!wanted) return entries;
  const fitting = entries.filter(({ detail }) => {
    const declared = parametersIn(detail);
    return (
      declared?.length === wanted.length && wanted.every((part, index) => `${declared[index]} `.includes(`${part} `))
    );
  });
  return fitting.length > 0 ? fitting : entries;
}

function parametersIn(signature: string): string[] | undefined {
  const list = /\(([^()]*)\)$/.exec(signature)?.[1];
  return list
    ?.split(",")
    .map((part) => part.trim())
    .filter(Boolean);
}

function rooted(entry: OutlineEntry): string {
  return `${TOP_LEVEL}.${qualifiedName(entry)}`;
}

function adviceFor(outline: Outline, name: string): string {
  const ownName = ({ path }: OutlineEntry): string => path.at(-1) ?? "";
  const near = nearNames(name.split(/\.|::/).at(-1) ?? name, outline.map(ownName));
  const names = outline
    .filter((entry) => near.includes(ownName(entry)))
    .slice(0, 5)
    .map(qualifiedName);
  return names.length > 0 ? `Did you mean ${names.join(" or ")}?` : "Read it with map: true to list them.";
}

function choices(matches: Outline): string[] {
  const lines = matches.slice(0, MAX_CANDIDATES).map((entry) => {
    const plain = qualifiedName(entry);
    const isSuffix = entry.path.length === 1 || matches.some((other) => qualifiedName(other).endsWith(`.${plain}`));
    const hasTwin = matches.some((other) => other !== entry && qualifiedName(other) === plain);
    const signature = hasTwin && entry.detail.startsWith("(") ? ` ${entry.detail}` : "";
    const name = `${isSuffix ? rooted(entry) : plain}${hasTwin ? `@${entry.first}` : ""}`;
    return `${name} (${entry.kind}, line ${formatRange(entry)})${signature}`;
  });
  if (matches.length > MAX_CANDIDATES) lines.push(`and ${matches.length - MAX_CANDIDATES} more`);
  return lines;
}
