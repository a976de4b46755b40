import { isMap, isNode, isPair, isScalar, isSeq, parseAllDocuments } from "yaml";
import { TOO_DEEP } from "../../syntax/limits.ts";
import type { Outline, Parsed } from "../../syntax/outline.ts";
import type { TextDocument } from "../../text/document.ts";
import { bodyOf, dataEntry, lineInBody, MAX_DEPTH, type Shape } from "./data.ts";

export function parseFormat(document: TextDocument): Parsed {
  const text = bodyOf(document);
  // The check for repeated keys takes quadratic time.
  const documents = [...parseAllDocuments(text, { prettyErrors: false, uniqueKeys: false })];
  const ranOutOfStack = documents.some(({ errors }) => errors.some(({ code }) => code === "RESOURCE_EXHAUSTION"));
  if (ranOutOfStack) throw new RangeError(`The file ${TOO_DEEP}.`);
  const itemsOf = (node: unknown): unknown[] => (isMap(node) || isSeq(node) ? node.items : []);
  const rangeOf = (node: unknown): number[] => (isNode(node) && node.range) || [];
  // A block's own range runs on over the comments that follow it.
  const endOf = (node: unknown): number | undefined => {
    if (isPair(node)) return endOf(node.value) ?? endOf(node.key);
    return (isMap(node) || isSeq(node)) && !node.flow ? endOf(node.items.at(-1)) : rangeOf(node)[1];
  };
  const entries = (parent: unknown, path: string[]): Outline =>
    (path.length < MAX_DEPTH ? itemsOf(parent) : []).flatMap((item, index) => {
      const [key, value] = isPair(item) ? [item.key, item.value] : [undefined, item];
      const [from, to] = [rangeOf(key ?? value)[0], endOf(item)];
      if (from === undefined || to === undefined) return [];
      const own = [...path, isPair(item) ? String(isScalar(key) ? key.value : key) : `[${index}]`];
      const shape: Shape =
        isMap(value) || isSeq(value)
          ? { kind: isMap(value) ? "object" : "array", size: value.items.length }
          : { kind: "value", text: text.slice(rangeOf(value)[0] ?? to, to).trim() };
      return [dataEntry(document, own, from, to, shape), ...entries(value, own)];
    });
  return {
    outline: () =>
      documents.flatMap(({ contents }, index) => entries(contents, documents.length > 1 ? [`[${index}]`] : [])),
    errors: () =>
      documents.flatMap(({ errors }) =>
        errors.map(({ pos, message }) => ({ line: lineInBody(document, pos[0]), message })),
      ),
  };
}
