import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import type { Outline, Parsed } from "../../syntax/outline.ts";
import type { TextDocument } from "../../text/document.ts";
import { bodyOf, dataEntry, lineInBody, type Shape } from "./data.ts";

export function parseFormat(document: TextDocument): Parsed {
  const text = bodyOf(document);
  const entries = (node: AST.TOMLKeyValue | AST.TOMLTable, path: string[]): Outline => {
    const [from, to] = node.range;
    if (node.type === "TOMLTable") {
      const own = node.resolvedKey.map((part) => (typeof part === "number" ? `[${part}]` : part));
      const table = dataEntry(document, own, from, to, { kind: "object", size: node.body.length });
      return [{ ...table, kind: "table" }, ...node.body.flatMap((child) => entries(child, own))];
    }
    const own = [...path, ...node.key.keys.map((key) => (key.type === "TOMLBare" ? key.name : key.value))];
    const { value } = node;
    const children = value.type === "TOMLInlineTable" ? value.body : [];
    const shape: Shape =
      value.type === "TOMLValue"
        ? { kind: "value", text: text.slice(...value.range) }
        : value.type === "TOMLArray"
          ? { kind: "array", size: value.elements.length }
          : { kind: "object", size: children.length };
    return [dataEntry(document, own, from, to, shape), ...children.flatMap((child) => entries(child, own))];
  };
  try {
    const [top] = parseTOML(text).body;
    return { outline: () => top.body.flatMap((node) => entries(node, [])), errors: () => [] };
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return { outline: () => [], errors: () => [{ line: lineInBody(document, error.index), message: error.message }] };
  }
}
