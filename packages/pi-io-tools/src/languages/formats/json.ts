import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { MAX_NESTING, TOO_DEEP } from "../../syntax/limits.ts";
import type { Outline, Parsed } from "../../syntax/outline.ts";
import type { TextDocument } from "../../text/document.ts";
import { bodyOf, dataEntry, lineInBody, MAX_DEPTH, type Shape } from "./data.ts";

/** Comments and trailing commas are allowed in `.json` too, as tsconfig files have them. */
export function parseFormat(document: TextDocument): Parsed {
  const text = bodyOf(document);
  assertShallow(text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const entries = (parent: Node | undefined, path: string[]): Outline =>
    (path.length < MAX_DEPTH ? (parent?.children ?? []) : []).flatMap((child, index) => {
      const [key, value] = child.type === "property" ? (child.children ?? []) : [undefined, child];
      if (!value) return [];
      const own = [...path, key ? String(key.value) : `[${index}]`];
      const end = value.offset + value.length;
      const shape: Shape =
        value.type === "object" || value.type === "array"
          ? { kind: value.type, size: value.children?.length ?? 0 }
          : { kind: "value", text: text.slice(value.offset, end) };
      return [dataEntry(document, own, child.offset, end, shape), ...entries(value, own)];
    });
  return {
    outline: () => entries(root, []),
    errors: () =>
      errors.map(({ error, offset }) => ({ line: lineInBody(document, offset), message: printParseErrorCode(error) })),
  };
}

function assertShallow(text: string): void {
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:[^"\\\n]+|\\.)*"?|[[\]{}]/g)) {
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth--;
    if (depth > MAX_NESTING) throw new RangeError(`The file ${TOO_DEEP}.`);
  }
}
