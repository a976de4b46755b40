import { lazy } from "pi-workbench-core/entry";
import type { EditPlan } from "../edit/plan.ts";
import type { TextDocument } from "../text/document.ts";
import { followLine } from "../text/splice.ts";
import { codeLanguageOf, dataFormatOf, MAX_PARSE_BYTES, TOO_LARGE } from "./languages.ts";
import type { Outline, Parsed, SyntaxProblem } from "./outline.ts";

/** `skipped` is a clause that follows the file's name. */
type Analysis = Parsed | { skipped: string };

const NO_PARSER =
  "is not of a type that has a Structure Map (JavaScript, TypeScript, Python, Markdown, JSON, YAML, TOML)";

const BARE_CR = "ends its lines with a bare CR, so it counts as one line and is not parsed";

const code = lazy(() => import("./code.ts"));
const FORMATS = {
  markdown: lazy(() => import("./formats/markdown.ts")),
  json: lazy(() => import("./formats/json.ts")),
  yaml: lazy(() => import("./formats/yaml.ts")),
  toml: lazy(() => import("./formats/toml.ts")),
};

/** Parses a file with whichever parser suits its name, and loads no other. */
export async function analyse(path: string, document: TextDocument): Promise<Analysis> {
  const [language, format] = [codeLanguageOf(path), dataFormatOf(path)];
  if ((language || format) && Buffer.byteLength(document.text) > MAX_PARSE_BYTES) return { skipped: TOO_LARGE };
  if ((language || format) && document.lineCount === 1 && /\r./.test(document.text)) return { skipped: BARE_CR };
  if (language) return (await code()).parseCode(language, document);
  return format ? (await FORMATS[format]()).parseFormat(document) : { skipped: NO_PARSER };
}

export function requireOutline(analysis: Analysis, path: string): Outline {
  if ("skipped" in analysis) throw new Error(`${path} ${analysis.skipped}; use grep, or read with offset and limit.`);
  return analysis.outline();
}

/** The grammars reject some valid code, so only errors that were not there before count. Parses at most twice. */
export async function introducedErrors(
  path: string,
  before: TextDocument,
  { after, hunks }: EditPlan,
  parsedBefore: Analysis | undefined,
): Promise<{ errors: SyntaxProblem[]; skipped?: string }> {
  const now = await analyse(path, after);
  if ("skipped" in now) return now.skipped === NO_PARSER ? { errors: [] } : { errors: [], skipped: now.skipped };
  const errors = now.errors();
  if (errors.length === 0) return { errors };
  const then = parsedBefore ?? (await analyse(path, before));
  if ("skipped" in then) return { errors: [], skipped: then.skipped };
  for (const old of then.errors()) {
    const line = followLine(hunks, old.line);
    const hunk = hunks.find(({ oldStart, oldEnd }) => oldStart <= old.line && old.line < oldEnd);
    const index = errors.findIndex((error) =>
      hunk
        ? error.message === old.message && hunk.newStart <= error.line && error.line < hunk.newEnd
        : error.line === line,
    );
    if (index >= 0) errors.splice(index, 1);
  }
  return { errors };
}
