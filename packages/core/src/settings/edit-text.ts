// Changes one key of a JSON text. jsonc-parser's own `modify` deletes the comments beside a key that it removes,
// and parts a last key from the comment on its line.
import { type Node, parseTree, visit } from "jsonc-parser";

/** `text` holds an object or nothing. An undefined `value` removes the key, and each section that it leaves empty. */
export function withValue(text: string, key: readonly string[], value: unknown): string {
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (!root && value === undefined) return text;
  if (!root) return withValue(`${text}${/[^\n]$/.test(text) ? newlineOf(text) : ""}{}${newlineOf(text)}`, key, value);

  const { node, rest } = descend(root, key);
  // Again, since a key may be there twice.
  if (value === undefined) return rest.length === 0 ? withValue(remove(text, node), key, undefined) : text;
  const nest = (names: readonly string[]): unknown => names.reduceRight((inner, name) => ({ [name]: inner }), value);
  const [name, ...below] = rest;
  if (name !== undefined && node.type === "object") return insert(text, node, name, nest(below));
  const indent = indentAt(text, node.offset);
  return replace(text, node, format(nest(rest), text, indent));
}

/** As far down `key` as the text goes. Of two keys with one name, the last is the one that counts. */
function descend(root: Node, key: readonly string[]): { node: Node; rest: readonly string[] } {
  const [name, ...rest] = key;
  const properties = root.type === "object" ? root.children : undefined;
  const inner = properties?.findLast(({ children }) => children?.[0]?.value === name)?.children?.[1];
  return inner ? descend(inner, rest) : { node: root, rest: key };
}

function insert(text: string, object: Node, name: string, value: unknown): string {
  const newline = newlineOf(text);
  const outer = indentAt(text, object.offset);
  const indent = outer + indentUnitOf(text);
  const closing = endOf(object) - 1;
  const last = object.children?.at(-1);
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const lastEnd = last ? endOf(last) : object.offset + 1;
  const comma = last && !hasTrailingComma ? "," : "";
  const head = text.slice(0, lastEnd) + comma + text.slice(lastEnd, closing).trimEnd();
  const line = `${indent}${JSON.stringify(name)}: ${format(value, text, indent)}${hasTrailingComma ? "," : ""}`;
  return head + newline + line + newline + outer + text.slice(closing);
}

function remove(text: string, value: Node): string {
  const property = value.parent as Node;
  const object = property.parent as Node;
  const siblings = object.children ?? [];
  if (siblings.length === 1 && object.parent) return remove(text, object);

  const after = commaAfter(text, property);
  const previous = siblings[siblings.indexOf(property) - 1];
  const before = after === undefined && previous ? commaAfter(text, previous) : undefined;
  // From the end backwards, so that each offset still holds.
  const lone = withoutCharacter(text, after);
  const emptied = replace(lone, property, "");
  const gap = endOf(property) - (lone.length - emptied.length);
  return withoutCharacter(withoutBlankLine(emptied, gap), before);
}

/** Comments inside the node are kept, ahead of what replaces it. */
function replace(text: string, node: Node, replacement: string): string {
  const lineStart = newlineOf(text) + indentAt(text, node.offset);
  const old = text.slice(node.offset, endOf(node));
  const comments: string[] = [];
  // In braces, a lone property is whole JSON.
  const whole = node.type === "property" ? `{${old}}` : old;
  visit(whole, { onComment: (offset, length) => comments.push(whole.slice(offset, offset + length) + lineStart) });
  return text.slice(0, node.offset) + comments.join("") + replacement + text.slice(endOf(node));
}

function commaAfter(text: string, property: Node): number | undefined {
  const gap = /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/.exec(text.slice(endOf(property)))?.[0] ?? "";
  const offset = endOf(property) + gap.length;
  return text[offset] === "," ? offset : undefined;
}

function withoutCharacter(text: string, offset: number | undefined): string {
  return offset === undefined ? text : text.slice(0, offset) + text.slice(offset + 1);
}

function withoutBlankLine(text: string, offset: number): string {
  const start = text.lastIndexOf("\n", offset - 1) + 1;
  return text.slice(0, start) + text.slice(start).replace(/^[ \t]*\r?\n/, "");
}

function format(value: unknown, text: string, indent: string): string {
  return JSON.stringify(value, undefined, indentUnitOf(text)).replaceAll("\n", newlineOf(text) + indent);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

function indentUnitOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function newlineOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
