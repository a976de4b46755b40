import { countOf } from "pi-workbench-core/host";
import { readAnalysis } from "./analyses.ts";
import { describeCallers, hasProvenUse, isProvedUnused, listCallers } from "./callers.ts";
import { readEntry } from "./entries.ts";
import { dependencyTrace, pathTrace } from "./import-traces.ts";
import {
  describeFields,
  type JsonObject,
  joinParts,
  nonEmpty,
  number,
  object,
  objects,
  strings,
  text,
  words,
} from "./json.ts";
import { type Callers, createEntry, type Entry, type OwnUses, type Reading, type RunRecord } from "./model.ts";
import { references, traceReading, usage } from "./trace-parts.ts";

const MAX_LINES_NAMED = 8;

/** Several shapes share the kind `trace`, so each is known by a field that only it has. */
const SHAPES: [string, (trace: JsonObject, run: RunRecord) => Reading][] = [
  ["symbol_found", symbolTrace],
  ["member_name", memberTrace],
  ["export_name", exportTrace],
  ["package_name", dependencyTrace],
  ["clone_groups", cloneTrace],
  ["is_reachable", fileTrace],
  ["seed", impactClosure],
  ["hops", pathTrace],
];

export function readTrace(trace: JsonObject, run: RunRecord): Reading {
  const read = SHAPES.find(([field]) => field in trace)?.[1];
  return read ? read(trace, run) : { ...readAnalysis(trace), headline: describeFields(trace) };
}

export function readImpact(impact: JsonObject): Reading {
  const target = object(impact.target);
  const count = (key: string, noun: string): string => countOf(number(impact[key]) ?? 0, noun);
  const counts = [
    count("total_direct_consumer_count", "direct consumer"),
    count("total_affected_file_count", "affected file"),
    count("total_targeted_test_count", "test"),
  ];
  return traceReading(
    `${target.path}:${target.exported_name} has ${counts.join(", ")}`,
    [`Type-aware evidence: ${impact.status}, ${impact.confidence} confidence.`],
    references("Direct consumers", impact.direct_consumers),
    references("Affected files", impact.affected_files),
    references("Tests to run", impact.targeted_tests),
  );
}

export function readInspection(inspection: JsonObject, run: RunRecord): Reading {
  const evidence = object(inspection.evidence);
  const dataOf = (key: string): JsonObject => object(object(evidence[key]).data);
  const traces = ["trace_export", "trace_file", "symbol_chain", "impact_closure"]
    .map(dataOf)
    .filter((data) => data.kind);
  const readings = traces.map((trace) => readTrace(trace, run));
  if (object(evidence.symbol_impact).status === "ok") readings.push(readImpact(dataOf("symbol_impact")));
  const { findings, records } = readAnalysis(inspection);
  const gaps = Object.entries(evidence).flatMap(([name, section]) => {
    const { status, message } = object(section);
    return status === "unavailable" ? [`Evidence on ${words(name)} is unavailable. ${text(message)}`] : [];
  });
  const [first, ...others] = readings.map((reading) => reading.headline);
  return {
    headline: `${first ?? describeFields(object(inspection.identity))}; ${countOf(findings.length, "finding")} in the file`,
    answer: nonEmpty([...others.map((headline) => `${headline}.`), ...gaps, ...strings(inspection.warnings)]),
    findings,
    records: [...readings.flatMap((reading) => reading.records), ...records],
  };
}

function symbolTrace(trace: JsonObject, { ownUses }: RunRecord): Reading {
  const target = `${trace.file}:${trace.symbol}`;
  if (!trace.symbol_found)
    return traceReading(`${target} was NOT FOUND among the file's exports, so nothing is known of its use`, []);
  const uses = ownUses?.[target]?.uses ?? [];
  const counts = ["caller", "callee"].map(
    (noun) => `${noun}s` in trace && countOf(objects(trace[`${noun}s`]).length, noun),
  );
  return traceReading(
    `${target} has ${joinParts(counts, " and ") || "no callers or callees"}${uses.length > 0 ? `, and ${inOwnFile(uses)}` : ""}`,
    [
      `Found through imports, by syntax alone, to a depth of ${trace.depth}; trace-export says whether the export is used.`,
    ],
    references("Callers", trace.callers),
    linesOf("Used in its own file", trace, uses),
    references("Callees", trace.callees),
    references("Unresolved callees", trace.unresolved_callees),
  );
}

function exportTrace(trace: JsonObject, run: RunRecord): Reading {
  const reading = exportByImports(trace, run);
  const [callers] = run.callers ?? [];
  if (!callers) return reading;
  if (isProvedUnused(callers)) return { ...reading, answer: [...reading.answer, "refs finds no reference either."] };
  const elsewhere = { ...callers, references: callers.references.filter(({ path }) => path !== trace.file) };
  const records = [...listCallers([elsewhere]), ...reading.records];
  const said = callers.failure ? `${describeCallers(callers)}.` : "refs proves uses in its own file only.";
  const isOnlyOwn = elsewhere.references.length === 0 && hasProvenUse(callers);
  if (isOnlyOwn || callers.failure) return { ...reading, answer: [...reading.answer, said] };
  const cause = "Fallow sees no use in a file that it ignores, nor one by a computed name.";
  return { ...reading, headline: `${trace.file}:${describeCallers(elsewhere)}`, answer: [cause], records };
}

function exportByImports(trace: JsonObject, { ownUses }: RunRecord): Reading {
  const target = `${trace.file}:${trace.export_name}`;
  const semantic = object(trace.semantic);
  const own = ownUses?.[target];
  const { uses = [], possibleUses = [], mentions = [] } = own ?? {};
  return traceReading(
    `${target} ${exportUsage(trace, own)}`,
    [
      reasonOrAdvice(trace, own),
      uses.length > 0 && "Uses in its own file are matched by name.",
      semantic.status && `Type-aware evidence (${semantic.status}): ${words(semantic.assertion)}.`,
    ],
    references("Used by", trace.direct_references),
    linesOf("Used in its own file", trace, uses),
    linesOf("Named in its own file, in a string or as a property", trace, trace.is_used ? [] : possibleUses),
    linesOf("Named in its own file, in a comment", trace, trace.is_used ? [] : mentions),
    references("Re-exported by", trace.re_export_chains),
    references("Type-checked references", semantic.references),
  );
}

function exportUsage(trace: JsonObject, own: OwnUses | undefined): string {
  if (trace.is_used) return usage(true);
  const reasonsToKeep = [
    trace.is_entry_point && "an entry point exports it, so code outside the project may use it",
    own ? ownUsage(own) : "its own file was not searched",
  ];
  const reasons = joinParts(reasonsToKeep, "; ");
  return reasons ? `is not imported; ${reasons}` : usage(false);
}

// Fallow's reason calls an export unused that is only not imported.
function reasonOrAdvice(trace: JsonObject, own: OwnUses | undefined): string {
  if (trace.is_used || trace.is_entry_point) return text(trace.reason);
  if (!own) return "";
  if (own.uses.length > 0) return "Keep the declaration, even if you remove the export.";
  return own.possibleUses?.length ? "Read those lines before you delete it." : text(trace.reason);
}

function ownUsage({ uses, possibleUses = [] }: OwnUses): string | false {
  if (uses.length > 0) return inOwnFile(uses);
  return possibleUses.length > 0 && inOwnFile(possibleUses, "may be");
}

function inOwnFile(lines: number[], verb = "is"): string {
  const more = lines.length > MAX_LINES_NAMED ? ` and ${lines.length - MAX_LINES_NAMED} more` : "";
  return `it ${verb} used in its own file, at line${lines.length > 1 ? "s" : ""} ${lines.slice(0, MAX_LINES_NAMED).join(", ")}${more}`;
}

function linesOf(section: string, trace: JsonObject, lines: number[]): Entry[] {
  return lines.map((line) => createEntry(section, { type: "own-file", places: [{ path: text(trace.file), line }] }));
}

function memberTrace(trace: JsonObject, { callers = [] }: RunRecord): Reading {
  const owner = `${trace.member_name} is a member of ${trace.file}:${trace.owner_export}, which ${trace.owner_is_used ? usage(true) : "is not imported"}`;
  const typeChecked = references("Type-checked references", object(trace.semantic).references);
  if (callers.some(({ failure }) => !failure)) {
    const isPublic = trace.owner_is_entry_point === true || objects(trace.owner_re_export_chains).length > 0;
    const describe = (found: Callers): string =>
      isPublic && isProvedUnused(found)
        ? `${found.label} has no use in this project, but check first: an entry point or a barrel hands its class on, perhaps to other projects`
        : describeCallers(found);
    const [headline = "", ...others] = callers.map(describe);
    return traceReading(
      headline,
      [...others, owner].map((line) => `${line}.`),
      listCallers(callers),
      typeChecked,
    );
  }
  const unknown = "Fallow does not say who calls a member. Add --type-aware, or install pi-io-tools for its refs.";
  return traceReading(
    owner,
    [...callers.map((failed) => `${describeCallers(failed)}.`), trace.semantic ? trace.reason : unknown],
    references(`${trace.owner_export} is used by`, trace.owner_direct_references),
    typeChecked,
  );
}

function fileTrace(trace: JsonObject): Reading {
  const state = trace.is_entry_point
    ? "is an entry point"
    : `is ${trace.is_reachable ? "" : "NOT "}reachable from an entry point`;
  const exports = objects(trace.exports).map((raw) => {
    const users = objects(raw.referenced_by).map((reference) => text(reference.from_file));
    const note = users.length > 0 ? `used by ${[...new Set(users)].join(", ")}` : "not imported";
    return createEntry("Exports", { subject: text(raw.name), note, raw });
  });
  return traceReading(
    `${trace.file} ${state}, and is imported by ${countOf(strings(trace.imported_by).length, "file")}`,
    [],
    references("Imported by", trace.imported_by),
    exports,
    references("Imports", trace.imports_from),
  );
}

function cloneTrace(trace: JsonObject): Reading {
  const groups = objects(trace.clone_groups).map((raw) => readEntry("clone_groups", "duplication", raw));
  const copies = groups.reduce((sum, group) => sum + group.places.length, 0);
  const headline = `${trace.file}:${trace.line} is in ${countOf(groups.length, "clone group")}, with ${countOf(copies, "copy", "copies")}`;
  const records = groups.flatMap((group) =>
    group.places.map((place) =>
      createEntry(`Copies of ${group.stableId}`, { type: "copy", places: [place], note: group.note }),
    ),
  );
  return traceReading(
    headline,
    groups.map(({ raw }) => object(raw.suggestion).description),
    records,
  );
}

function impactClosure(trace: JsonObject): Reading {
  return traceReading(
    `A change to ${trace.seed} can affect ${countOf(strings(trace.affected_not_shown).length, "file")}`,
    [],
    references("Can affect", trace.affected_not_shown),
  );
}
