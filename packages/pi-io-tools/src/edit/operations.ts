import { type Anchor, parseAnchor } from "pi-workbench-core/anchors/anchor";

export type Operation =
  | { op: "replace"; anchor: Anchor; end: Anchor | undefined; text: string }
  | { op: "delete"; anchor: Anchor; end: Anchor | undefined }
  | { op: "insert_before" | "insert_after"; anchor: Anchor; text: string }
  | { op: "replace_symbol"; symbol: string; text: string }
  | { op: "replace_text"; oldText: string; text: string; all: boolean };

type Field = "anchor" | "end" | "text" | "symbol" | "oldText" | "newText";
/** An edit as the model gives it. */
export type Entry = { op?: Operation["op"]; all?: boolean } & Partial<Record<Field, string>>;

const FIELDS: Record<Operation["op"], Field[]> = {
  replace: ["anchor", "end", "text"],
  delete: ["anchor", "end"],
  insert_before: ["anchor", "text"],
  insert_after: ["anchor", "text"],
  replace_symbol: ["symbol", "text"],
  replace_text: ["oldText", "newText"],
};
const ALL_FIELDS = new Set(Object.values(FIELDS).flat());

/** Reads one flat entry of `edits`. A field that its operation would ignore is refused, since it was meant to do something. */
export function parseOperation(entry: Entry): Operation {
  // With `oldText` and no anchor, `replace` can mean only one thing.
  const isByText = entry.op === "replace" && entry.oldText && !entry.anchor;
  const op = isByText ? "replace_text" : (entry.op ?? "replace_text");
  const stray = [...ALL_FIELDS].find((field) => entry[field] && !FIELDS[op].includes(field));
  if (stray && !entry.op) throw new Error(`It has ${stray} but no op. Give one of: ${Object.keys(FIELDS).join(", ")}.`);
  if (stray) throw new Error(`${op} takes ${FIELDS[op].join(", ")}, and not ${stray}.`);
  if (entry.all && op !== "replace_text") throw new Error(`all goes with oldText, and not with ${op}.`);
  const need = (field: Field): string => {
    const value = entry[field];
    if (value === undefined) throw new Error(`${op} needs ${field}.`);
    if (!value.isWellFormed())
      throw new Error(`Its ${field} holds half of a surrogate pair, which UTF-8 cannot store.`);
    return value;
  };
  const anchorIn = (field: Field): Anchor => {
    const anchor = parseAnchor(need(field));
    if (anchor) return anchor;
    throw new Error(
      `${JSON.stringify(need(field).slice(0, 60))} is not an anchor. Copy one such as 12:a1b from a result.`,
    );
  };
  const end = entry.end ? anchorIn("end") : undefined;
  switch (op) {
    case "replace":
      return { op, anchor: anchorIn("anchor"), end, text: need("text") };
    case "delete":
      return { op, anchor: anchorIn("anchor"), end };
    case "replace_symbol":
      return { op, symbol: need("symbol"), text: need("text") };
    case "replace_text":
      return { op, oldText: need("oldText"), text: need("newText"), all: entry.all === true };
    default:
      return { op, anchor: anchorIn("anchor"), text: need("text") };
  }
}
