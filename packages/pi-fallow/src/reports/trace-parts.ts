import { placeOf } from "./entries.ts";
import { firstText, isObject, type JsonObject, joinParts, nonEmpty, number, strings, words } from "./json.ts";
import { createEntry, type Entry, type Reading } from "./model.ts";

export function traceReading(headline: string, lines: unknown[], ...records: Entry[][]): Reading {
  return { headline, answer: nonEmpty(lines), findings: [], records: records.flat() };
}

/** A list of paths, or of objects that hold one. */
export function references(section: string, list: unknown): Entry[] {
  return (Array.isArray(list) ? list : []).map((item) => {
    const raw: JsonObject = isObject(item) ? item : { path: item };
    const depth = number(raw.depth ?? raw.distance) ?? 1;
    return createEntry(section, {
      places: placeOf(raw),
      subject: firstText(raw, ["imported_as", "exported_as", "callee"]) || strings(raw.consumed_symbols).join(", "),
      note: joinParts([
        words(raw.kind ?? raw.role ?? raw.reason),
        raw.type_only && "type only",
        depth > 1 && `${depth} steps away`,
      ]),
      raw,
    });
  });
}

export const usage = (isUsed: unknown): string => (isUsed ? "is used" : "is NOT used");
