import { countOf } from "pi-workbench-core/host";
import { placeOf, readEntry } from "./entries.ts";
import { describeFields, type JsonObject, joinParts, nonEmpty, object, objects, strings, text, words } from "./json.ts";
import { createEntry, type Reading } from "./model.ts";

export function readExplanation(rule: JsonObject): Reading {
  const labelled = { Example: rule.example, "How to fix": rule.how_to_fix, Docs: rule.docs };
  return {
    headline: `${rule.name}: ${rule.summary}`,
    answer: nonEmpty([
      rule.rationale,
      ...Object.entries(labelled).map(([label, value]) => value && `${label}: ${value}`),
    ]),
    findings: [],
    records: [],
  };
}

export function readGuard(guard: JsonObject): Reading {
  const files = objects(guard.files);
  const records = files.map((raw) => {
    const boundary = object(raw.boundary);
    const zone = text(object(raw.zone).name);
    const allowed = strings(boundary.allowed_zones).join(", ") || "no other zone";
    const forbidden = strings(boundary.forbidden_calls).join(", ");
    const typesOnly = strings(boundary.allowed_type_only_zones).join(", ");
    const policies = objects(raw.policy_rules).map((rule) => `Policy: ${describeFields(rule)}.`);
    return createEntry("Architecture rules", {
      places: placeOf(raw),
      subject: joinParts([raw.exists === false && "DOES NOT EXIST", zone ? `zone ${zone}` : "in no zone"]),
      note: joinParts(
        [
          !boundary.configured && "no boundaries are configured",
          boundary.configured && `may import ${boundary.unrestricted ? "anything" : allowed}`,
          typesOnly && `types from ${typesOnly}`,
          forbidden && `must not call ${forbidden}`,
        ],
        "; ",
      ),
      evidence: [...policies, ...strings(raw.notes)].join(" "),
      raw,
    });
  });
  const missing = files.filter((file) => file.exists === false).length;
  const headline = `rules for ${countOf(files.length, "file")}${missing ? ` (${missing} not found)` : ""}`;
  return { headline, answer: [], findings: [], records };
}

/** For `list` and `schema`: every list in the document is part of the answer. */
export function readInventory(document: JsonObject): Reading {
  const lists = Object.entries({
    ...document,
    ...object(document.boundaries),
    entry_weights: object(document.entry_weight).entries,
  }).filter(
    (pair): pair is [string, unknown[]] =>
      Array.isArray(pair[1]) && pair[1].length > 0 && pair[0] !== "workspace_diagnostics",
  );
  const records = lists.flatMap(([key, list]) =>
    list.map((item) => {
      const raw = typeof item === "string" ? { [key === "files" ? "path" : "name"]: item } : object(item);
      const entry = readEntry(key, "other", raw);
      // The schema describes each item at length. Its name and one line say enough; the saved report has the rest.
      return "manifest_version" in document
        ? { ...entry, subject: text(raw.id) || entry.subject || entry.note, note: text(raw.description), evidence: "" }
        : entry;
    }),
  );
  const headline = joinParts(lists.map(([key, list]) => `${words(key)} ${list.length}`)) || "nothing to list";
  return { headline, answer: [], findings: [], records };
}
