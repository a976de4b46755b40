import { Marked } from "@earendil-works/pi-tui";
import { MAX_NESTING, TOO_DEEP } from "../../syntax/limits.ts";
import type { Outline, OutlineEntry, Parsed } from "../../syntax/outline.ts";
import type { TextDocument } from "../../text/document.ts";

// The lexer reads a quote or a list again for each level of it.
const TOO_DEEP_LINE = new RegExp(`^(?:> ?|[-*+] |\\d+[.)] | {2}|\\t){${MAX_NESTING}} *[-*+>\\d]`, "m");

export function parseFormat(document: TextDocument): Parsed {
  return { outline: () => sections(document), errors: () => [] };
}

function sections(document: TextDocument): Outline {
  const outline: Outline = [];
  const open: OutlineEntry[] = [];
  for (const { line, depth, text } of headings(document)) {
    while ((open.at(-1)?.kind.length ?? 0) >= depth) Object.assign(open.pop() ?? {}, { last: line - 1 });
    const path = [...(open.at(-1)?.path ?? []), text];
    const entry = {
      path,
      kind: "#".repeat(depth),
      detail: "",
      first: line,
      last: document.lineCount,
      commentFirst: line,
      ownsLines: true,
    };
    outline.push(entry);
    open.push(entry);
  }
  for (const entry of outline) while (entry.last > entry.first && !document.line(entry.last).trim()) entry.last--;
  return outline;
}

function* headings(document: TextDocument): Generator<{ line: number; depth: number; text: string }> {
  // Front matter would read as a rule and an underlined heading.
  const skipped = document.line(1) === "---" ? document.lines.indexOf("---", 1) + 1 : 0;
  const source = document.lines.slice(skipped).join("\n").replaceAll("\r", " ");
  if (TOO_DEEP_LINE.test(source)) throw new RangeError(`The file ${TOO_DEEP}.`);
  const marked = new Marked();
  let [offset, counted, line] = [0, 0, skipped + 1];
  for (const token of new marked.Lexer().blockTokens(source)) {
    // The lexer drops and rewrites some text, so positions are found again and not summed.
    const found = source.indexOf(token.raw, offset);
    if (found < 0) continue;
    offset = found + token.raw.length;
    if (token.type !== "heading") continue;
    line += source.slice(counted, found).split("\n").length - 1;
    counted = found;
    yield { line, depth: token.depth, text: token.text.replaceAll("\n", " ") };
  }
}
