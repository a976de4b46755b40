import { tokensOf } from "../runner/tokens.ts";

/** How a comment opens and closes at some place in a file. */
export type Delimiters = readonly [open: string, close: string];

const LINE: Delimiters = ["// ", ""];
export const BLOCK: Delimiters = ["/* ", " */"];
const BY_EXTENSION: [RegExp, Delimiters][] = [
  [/\.(?:css|scss|less|sass)$/, BLOCK],
  [/\.ya?ml$/, ["# ", ""]],
  [/\.html?$/, ["<!-- ", " -->"]],
];
const SCRIPT = /\.[cm]?[jt]sx?$/;
const COMPONENT = /\.(?:vue|svelte|astro)$/;

/** The comment that is safe on a new line above `line`. Undefined where it would become data, as inside a string. */
export function delimitersAbove(path: string, text: string, line: number): Delimiters | undefined {
  if (SCRIPT.test(path)) return inScript(path, text, line);
  if (!COMPONENT.test(path)) return BY_EXTENSION.find(([extension]) => extension.test(path))?.[1];
  const above = text.split("\n", line - 1).join("\n");
  const isInScript = above.lastIndexOf("<script") > above.lastIndexOf("</script");
  const isInFrontMatter = above.match(/^\uFEFF?---\r?$/gm)?.length === 1;
  if (isInScript || isInFrontMatter) return LINE;
  const isInsideTag = above.lastIndexOf("<") > above.lastIndexOf(">");
  return isInsideTag ? undefined : ["<!-- ", " -->"];
}

// Decided by the token that holds the line break before `line`.
function inScript(path: string, text: string, line: number): Delimiters | undefined {
  let reached = 1;
  for (const { type, value } of line > 1 ? tokensOf(path, text) : []) {
    reached += value.split("\n").length - 1;
    if (reached < line) continue;
    if (type === "JSXText") return ["{/* ", " */}"];
    return type === "LineTerminatorSequence" ? LINE : undefined;
  }
  return LINE;
}
