import { lazy } from "pi-workbench-core/entry";
import { messageOf, oneLine } from "pi-workbench-core/host/text";
import { MAX_PARSE_BYTES, TOO_DEEP, TOO_LARGE } from "../syntax/limits.ts";
import type { Parsed, SyntaxProblem } from "../syntax/outline.ts";
import type { TextDocument } from "../text/document.ts";
import { FORMATS, formatOf, hasParser, LANGUAGES, languageOf } from "./index.ts";

/** `skipped` is a clause that follows the file's name. */
type Analysis = Parsed | { skipped: string };

const TITLES = new Set([...LANGUAGES, ...FORMATS].map(({ title }) => title));
const NO_PARSER = `is not of a type that has a Structure Map (${[...TITLES].join(", ")})`;

const BARE_CR = "ends its lines with a bare CR, so it counts as one line and is not parsed";

const code = lazy(() => import("../syntax/code.ts"));

/** Parses a file and outlines it. A parser is an extra, so whatever goes wrong with it is a reason, and never thrown. */
export function analyse(path: string, document: TextDocument): Promise<Analysis> {
  return attempt(path, document, (parsed) => {
    const outline = parsed.outline();
    return { ...parsed, outline: () => outline };
  });
}

export function requireParsed(analysis: Analysis, path: string): Parsed {
  if ("skipped" in analysis) throw new Error(`${path} ${analysis.skipped}; use grep, or read with offset and limit.`);
  return analysis;
}

/** A file's syntax errors, without the work of an outline. */
export function findErrors(
  path: string,
  document: TextDocument,
): Promise<{ errors: SyntaxProblem[] } | { skipped: string }> {
  return attempt(path, document, ({ errors, isKnownGap }) => ({
    errors: errors().filter((error) => !isKnownGap?.(error)),
  }));
}

/** Uses whichever parser suits the file's name, and loads no other. */
async function attempt<T>(
  path: string,
  document: TextDocument,
  use: (parsed: Parsed) => T,
): Promise<T | { skipped: string }> {
  const language = languageOf(path);
  const format = formatOf(path);
  if (!hasParser(path)) return { skipped: NO_PARSER };
  if (Buffer.byteLength(document.text) > MAX_PARSE_BYTES) return { skipped: TOO_LARGE };
  if (document.lineCount === 1 && /\r./.test(document.text)) return { skipped: BARE_CR };
  try {
    if (language) return use(await (await code()).parseCode(await language.syntax(), document));
    return format ? use((await format.parser())(document)) : { skipped: NO_PARSER };
  } catch (error) {
    // The parsers that recurse run out of stack some thousands of levels down.
    if (error instanceof RangeError) return { skipped: TOO_DEEP };
    return { skipped: `was not parsed, because ${oneLine(messageOf(error), 300).replace(/\.$/, "")}` };
  }
}
