import { countOf } from "pi-workbench-core/host";
import { placeOf } from "./entries.ts";
import { describeFields, type JsonObject, joinParts, number, object, objects, strings, text, words } from "./json.ts";
import { createEntry, type Entry, type Reading } from "./model.ts";
import { references, traceReading } from "./trace-parts.ts";

/** `trace --path`. */
export function pathTrace(trace: JsonObject): Reading {
  const steps = objects(trace.path).map((raw) =>
    createEntry("The shortest path", {
      type: "import",
      places: [{ path: text(raw.from), line: number(raw.import_line) }],
      subject: `imports ${raw.to}`,
      note: joinParts([raw.type_only && "type only", raw.dynamic && "dynamic"]),
      raw,
    }),
  );
  if (trace.reachable)
    return traceReading(`${trace.from} reaches ${trace.to} in ${countOf(steps.length, "import")}`, [], steps);
  return traceReading(`${trace.from} does NOT reach ${trace.to}`, ["An import by a computed path is not followed."]);
}

/** `trace-dependency`, and `trace --dependency`, which adds how each name is used. */
export function dependencyTrace(trace: JsonObject): Reading {
  const importers = countOf(strings(trace.imported_by).length, "file");
  const used = `is used: imported by ${importers}${trace.used_in_scripts ? ", and run by a script" : ""}`;
  const uses = object(trace.usage);
  const sites = object(uses.sites);
  const unfollowed = nonZero(uses.unresolved);
  return traceReading(
    `${trace.package_name} ${trace.is_used ? used : "is not imported, nor run by a script"}`,
    [
      !trace.is_used && "Check before removing it: Fallow does not see a package that is loaded by name.",
      unfollowed && `Uses that could not be tied to a name: ${unfollowed}.`,
      object(uses.closure).truncated && "More files import these in turn: raise --depth.",
      sites.next_cursor &&
        `${objects(sites.items).length} of ${sites.total} uses are here. For more, add --cursor ${sites.next_cursor}`,
    ],
    objects(uses.specifiers).map(importedName),
    objects(sites.items).map((raw) =>
      createEntry("Uses", {
        type: "use",
        places: placeOf(raw),
        subject: text(raw.specifier),
        note: words(raw.kind),
        raw,
      }),
    ),
    references("Imported by", trace.imported_by),
    references("Imported for types only by", trace.type_only_imported_by),
    references("Imports one of those files", object(uses.closure).files),
  );
}

function importedName(raw: JsonObject): Entry {
  const wrappers = objects(raw.wrappers).map((wrapper) => `wrapped by ${wrapper.file}:${wrapper.export}`);
  const counts = [countOf(number(raw.file_count) ?? 0, "file"), countOf(number(raw.call_site_count) ?? 0, "call")];
  const note = joinParts([...counts, nonZero(raw.unresolved), ...wrappers]);
  return createEntry("Imported names", { subject: text(raw.name), note, raw });
}

function nonZero(counts: unknown): string {
  return describeFields(object(counts), (key) => !object(counts)[key]);
}
