// New text is written as given. These notes point to what is more often a slip than meant.
import { basename } from "node:path";
import { countOf, oneLine } from "pi-workbench-core/host/text";
import { formatRange, type LineRange, type TextDocument } from "../text/document.ts";

/** Whole lines that take the place of others. For an insertion, `range` is empty and starts at the line below. */
export interface Replacement {
  range: LineRange;
  lines: string[];
}

const MODIFIERS = /^\s*((?:(?:export|default|pub(?:\([\w ]+\))?|public|static|async)\s+)*)(.*)$/s;
const DECLARED =
  /^(?:(?:abstract|declare|const|function\*?|class|interface|type|enum|namespace|let|var|def|fn|struct|trait)\s+)+([\w$]+)|^([\w$]+)\s*\(.*\{\s*$/;
const DECORATOR = /^\s*(@[\w.]+|#\[\w+)/;
const MAKEFILE = /^(?:GNU)?makefile(?:\.\w+)?$|\.(?:mk|mak|make)$/i;
const MAX_REPEATED_LINES = 50;

export function slipsIn(path: string, before: TextDocument, { range, lines }: Replacement): string[] {
  if (lines.every((line) => !line.trim())) return [];
  const old = before.slice(range);
  const where = old.length > 0 ? `The text for line ${formatRange(range)}` : `The text above line ${range.first}`;
  const above = before.slice({ first: range.first - MAX_REPEATED_LINES, last: range.first - 1 });
  const below = before.slice({ first: range.last + 1, last: range.last + MAX_REPEATED_LINES });
  return [
    droppedModifiers(old, lines),
    droppedDecorators(old, lines),
    spacedRecipe(path, lines, above) ?? changedIndentation(old, lines),
    repetition(overlap(above, lines), overlap(above, old), "starts with", "above"),
    repetition(overlap(lines, below), overlap(old, below), "ends with", "below"),
  ].flatMap((slip) => (slip ? `Note: ${where} ${slip}.` : []));
}

/** make takes a recipe only with a tab. `above` are the lines that come before. */
export function spacedRecipe(
  path: string,
  lines: readonly string[],
  above: readonly string[] = [],
): string | undefined {
  if (!MAKEFILE.test(basename(path))) return undefined;
  const all = [...above, ...lines];
  const spaced = all.find((line, index) => {
    if (index < above.length || !/^ +[^\s#]/.test(line) || /^ +(?:if|else|endif)/.test(line)) return false;
    if (all[index - 1]?.endsWith("\\")) return false;
    const opener = all.findLast((other, at) => at < index && /^(?:\t|[^\s#])/.test(other));
    return /^\t|^[^=]*:(?!:?=)/.test(opener ?? "");
  });
  return spaced && `indents ${quoted(spaced)} with spaces, where make needs a tab`;
}

function droppedModifiers(old: readonly string[], fresh: readonly string[]): string | undefined {
  const declarationsIn = (lines: readonly string[]): { name: string; modifiers: string[] }[] =>
    lines.flatMap((line) => {
      const [, modifiers = "", rest = ""] = MODIFIERS.exec(line) ?? [];
      const [, named, method] = DECLARED.exec(rest) ?? [];
      const name = named ?? method;
      return name ? { name, modifiers: modifiers.split(/\s+/).filter(Boolean) } : [];
    });
  const now = declarationsIn(fresh);
  const then = declarationsIn(old);
  const losses = then.flatMap(({ name, modifiers }, index) => {
    // The first declaration may have been given another name.
    const renamed = index === 0 && !then.some((other) => other.name === now[0]?.name) ? now[0] : undefined;
    const successor = now.find((other) => other.name === name) ?? renamed;
    const lost = modifiers.filter((modifier) => successor && !successor.modifiers.includes(modifier));
    return lost.length > 0 ? `"${lost.join(" ")}" from ${name}` : [];
  });
  return losses.length > 0 ? `drops ${[...new Set(losses)].slice(0, 5).join(", ")}` : undefined;
}

function droppedDecorators(old: readonly string[], fresh: readonly string[]): string | undefined {
  const namesIn = (lines: readonly string[]): string[] => lines.flatMap((line) => DECORATOR.exec(line)?.[1] ?? []);
  const kept = namesIn(fresh);
  const lost = namesIn(old).filter((name) => !kept.includes(name) || !kept.splice(kept.indexOf(name), 1));
  return lost.length > 0 ? `lost its decorators ${lost.slice(0, 5).join(", ")}` : undefined;
}

function changedIndentation(old: readonly string[], fresh: readonly string[]): string | undefined {
  const indentOf = (lines: readonly string[]): string | undefined =>
    lines.find((line) => line.trim())?.match(/^\s*/)?.[0];
  const then = indentOf(old);
  const now = indentOf(fresh) ?? "";
  if (!then || now.startsWith(then)) return undefined;
  const describe = (indent: string): string => countOf(indent.length, indent.includes("\t") ? "tab" : "space");
  return `is indented by ${describe(now)}, where the old text had ${describe(then)}`;
}

/** The most lines, not all of them blank, with which `first` ends and `second` starts. */
function overlap(first: readonly string[], second: readonly string[]): string[] {
  for (let count = Math.min(first.length, second.length); count > 0; count--) {
    const end = first.slice(-count);
    if (end.every((line, index) => line === second[index]) && end.some((line) => line.trim())) return end;
  }
  return [];
}

function repetition(now: string[], then: string[], verb: string, side: string): string | undefined {
  if (now.length <= then.length) return undefined;
  const sample = quoted(now.find((line) => line.trim()) ?? "");
  return `${verb} a duplicate of the ${now.length === 1 ? "line" : `${now.length} lines`} ${side} it (${sample})`;
}

function quoted(line: string): string {
  return JSON.stringify(oneLine(line.trim(), 60));
}
