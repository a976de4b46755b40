import { oneLine } from "pi-workbench-core/host/text";
import type { OutlineEntry } from "../../syntax/outline.ts";
import { BOM, type TextDocument } from "../../text/document.ts";

const MAX_VALUE_CHARS = 40;
/** Keys that lie deeper are left out of maps. */
export const MAX_DEPTH = 12;

export type Shape = { kind: "object" | "array"; size: number } | { kind: "value"; text: string };

/** The text without its byte order mark, which not every parser takes. Add `document.start(1)` to offsets in it. */
export function bodyOf(document: TextDocument): string {
  return document.text.startsWith(BOM) ? document.text.slice(1) : document.text;
}

export function lineInBody(document: TextDocument, offset: number): number {
  return Math.max(1, Math.min(document.lineAt(document.start(1) + offset), document.lineCount));
}

/** The entry for a key and its value, which lie between two offsets of the body. */
export function dataEntry(
  document: TextDocument,
  path: string[],
  from: number,
  to: number,
  shape: Shape,
): OutlineEntry {
  const base = document.start(1);
  let end = base + to;
  while (end > base + from + 1 && /\s/.test(document.text.charAt(end - 1))) end--;
  const [first, last] = [document.lineAt(base + from), document.lineAt(end - 1)];
  const lead = document.text.slice(document.start(first), base + from);
  const trail = document.text.slice(end, document.start(last + 1));
  const ownsLines =
    (path.at(-1)?.startsWith("[") ? /^\s*(?:- +)?$/ : /^\s*$/).test(lead) && /^[\s,]*(?:$|#|\/\/)/.test(trail);
  const detail = shape.kind === "value" ? ` = ${oneLine(shape.text, MAX_VALUE_CHARS)}` : ` (${shape.size})`;
  return { path, kind: shape.kind, detail, first, last, commentFirst: first, ownsLines };
}
