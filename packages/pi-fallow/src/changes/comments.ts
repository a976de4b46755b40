import { tokensOf } from "../runner/tokens.ts";

/** How a comment opens and closes at some place in a file. */
export type Delimiters = readonly [open: string, close: string];

const LINE: Delimiters = ["// ", ""];
export const BLOCK: Delimiters = ["/* ", " */"];
const BY_EXTENSION: [RegExp, Delimiters][] = [
  [/\.(?:css|scss|less|sass)$/, BLOCK],
  [/\.ya?ml$/, ["# ", ""]],
];
const SCRIPT = /\.[cm]?[jt]sx?$/;
const MARKUP = /\.(?:vue|svelte|astro|html?)$/;
const FRONT_MATTER = /^\uFEFF?---\r?\n(?:[\s\S]*?\n)??---(?=\r?\n)/;
const CLOSED_BLOCK = /<!--[\s\S]*?-->|<(script|style|pre|textarea)(?=[\s>])[\s\S]*?<\/\1\s*>/g;
const OPEN_BLOCK = /<(script|style|pre|textarea)(?=[\s>])(?:"[^"]*"|'[^']*'|[^"'>])*>([\s\S]*)/;
const INNERMOST_BRACES = /\{[^{}]*\}/g;
const WHOLE_TAG = /<[a-z/!](?:"[^"]*"|'[^']*'|[^"'>])*>/gi;

/** The comment that is safe on a new line above `line`. Undefined where it would become data, as inside a string. */
export function delimitersAbove(path: string, text: string, line: number): Delimiters | undefined {
  if (SCRIPT.test(path)) return inScript(path, text, line);
  if (MARKUP.test(path)) return inMarkup(text, line);
  return BY_EXTENSION.find(([extension]) => extension.test(path))?.[1];
}

// Decided by the token that holds the line break before `line`.
function inScript(path: string, text: string, line: number): Delimiters | undefined {
  let reached = 1;
  for (const { type, value } of line > 1 ? tokensOf(path, text) : []) {
    const parts = value.split("\n");
    const cut = line - reached;
    reached += parts.length - 1;
    if (reached < line) continue;
    if (type !== "JSXText") return type === "LineTerminatorSequence" ? LINE : undefined;
    // JSX shows a line break between words as a space, and drops one that is next to a comment.
    const partsWords = [parts.slice(0, cut), parts.slice(cut)].every((side) => side.join("").trim());
    return partsWords ? undefined : ["{/* ", " */}"];
  }
  return LINE;
}

// Decided by what is still open above `line`.
function inMarkup(text: string, line: number): Delimiters | undefined {
  const lines = text.split(/(?<=\n)/);
  const above = lines
    .slice(0, line - 1)
    .join("")
    .replace(FRONT_MATTER, "");
  const below = lines.slice(line - 1).join("");
  const inCode = (code: string): Delimiters | undefined => inScript("a.ts", code + below, code.split("\n").length);
  if (/^\uFEFF?---\r?\n/.test(above)) return inCode(above);
  const open = above.replace(CLOSED_BLOCK, "");
  const [, block, content = ""] = OPEN_BLOCK.exec(open) ?? [];
  if (block === "script") return inCode(content);
  if (block) return block === "style" ? BLOCK : undefined;
  const isInTagOrExpression = /\{|<[a-z!]/i.test(withoutBraces(open).replace(WHOLE_TAG, ""));
  return isInTagOrExpression ? undefined : ["<!-- ", " -->"];
}

function withoutBraces(markup: string): string {
  const shorter = markup.replace(INNERMOST_BRACES, "");
  return shorter === markup ? markup : withoutBraces(shorter);
}
