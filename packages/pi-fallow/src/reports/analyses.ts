import { countOf } from "pi-workbench-core/host";
import { collectEntries } from "./collect.ts";
import { partsOf, typeAwareOf } from "./degradations.ts";
import { readEntry } from "./entries.ts";
import { describeFields, type JsonObject, joinParts, nonEmpty, number, object, objects, text, words } from "./json.ts";
import type { Entry, Reading } from "./model.ts";

/** Reads any report that is a list of findings, also of a kind that we do not know. */
export function readAnalysis(document: JsonObject): Reading {
  const { findings, records } = collectEntries(document, text(document.kind));
  const parts = partsOf(document);
  const coupling = parts.flatMap((part) => objects(object(typeAwareOf(part).type_coupling).files));
  const coupled = coupling.map((raw) => readEntry("type_coupling", "health", raw));
  return { answer: [...new Set(parts.flatMap(factsOf))], findings, records: [...records, ...coupled] };
}

export function readAudit(document: JsonObject): Reading {
  const reading = readAnalysis(document);
  const withStatus = (wanted: Entry["status"]): Entry[] => reading.findings.filter(({ status }) => status === wanted);
  const unattributed = withStatus(undefined).length;
  const worsened = withStatus("worsened");
  // With `--gate all`, Fallow does not analyse the base, and so cannot tell the two apart.
  const isAttributed = object(document.attribution).gate !== "all" || unattributed === 0;
  const counts = [
    isAttributed && `${withStatus("introduced").length} introduced`,
    worsened.length > 0 && `${namesOf(worsened)} made more complex`,
    isAttributed && `${withStatus("inherited").length} inherited`,
    unattributed > 0 && `${countOf(unattributed, "finding")} not attributed to either side`,
  ];
  const scope = `${countOf(number(document.changed_files_count) ?? 0, "changed file")} against ${document.base_ref}`;
  return { ...reading, headline: `verdict ${document.verdict}, ${joinParts(counts)}`, headlineDetail: scope };
}

function namesOf(functions: Entry[]): string {
  const names = functions.slice(0, 2).map(({ subject }) => `\`${subject}\``);
  return joinParts([...names, functions.length > 2 && countOf(functions.length - 2, "more function")], " and ");
}

/** Asked only for scores or the like, Fallow counts complex functions but lists none, which must not read as clean. */
export function readHealth(document: JsonObject): Reading {
  const reading = readAnalysis(document);
  const unlisted = number(object(document.summary).functions_above_threshold);
  if (reading.findings.length > 0 || !unlisted) return reading;
  const records = reading.records.length > 0 && countOf(reading.records.length, "informational record");
  return { ...reading, headline: joinParts([records, `${countOf(unlisted, "complex function")} not listed`]) };
}

/** For a report whose records are the whole answer. */
export function readListing(key: string, noun: string): (document: JsonObject) => Reading {
  return (document) => {
    const { findings, records, answer } = readAnalysis(document);
    return { headline: countOf(objects(document[key]).length, noun), answer, findings, records };
  };
}

function factsOf(part: JsonObject): string[] {
  const score = object(part.health_score);
  const penalties = object(score.penalties);
  const gate = object(part.gate);
  const duplicated = number(object(part.stats).duplication_percentage);
  const trend = object(part.health_trend);
  const regression = object(part.regression);
  const unresolved = number(part.unresolved_callee_sites);
  const hidden = number(part.cascade_hidden);
  return nonEmpty([
    score.grade &&
      `Health score ${score.score} (${score.grade}). Penalties: ${describeFields(penalties, (key) => !penalties[key]) || "none"}.`,
    trend.overall_direction &&
      `Trend: ${trend.overall_direction}. ${joinParts(objects(trend.metrics).map((metric) => `${metric.label} ${metric.previous} → ${metric.current}`))}`,
    gate.verdict &&
      `Security gate (${gate.mode}): ${gate.verdict}, ${countOf(number(gate.new_count) ?? 0, "new candidate")}.`,
    regression.status && `Regression check: ${describeFields(regression)}.`,
    part.kind === "dupes" && duplicated !== undefined && `${duplicated.toFixed(1)}% of the lines are duplicated.`,
    part.kind === "security" && unresolved && `The security scan could not follow ${countOf(unresolved, "call site")}.`,
    hidden && `Fallow hid ${countOf(hidden, "finding")} inside unused files; --show-cascade lists them.`,
    "blast_radius" in part && `Runtime verdict: ${words(part.verdict)} (${describeFields(object(part.summary))}).`,
    ...typeAwareFacts(typeAwareOf(part)),
  ]);
}

function typeAwareFacts(typeAware: JsonObject): string[] {
  if (typeAware.executed !== true) return [];
  const coupling = object(typeAware.type_coupling);
  return nonEmpty([
    `Type-aware analysis: ${text(object(typeAware.identity).completeness) || "ran"}, ${typeAware.unresolved_count} unresolved, ${typeAware.abstained_count} abstained.`,
    coupling.status &&
      `Type coupling (advisory, ${coupling.status}): ${words(coupling.assertion)}, ${countOf(objects(coupling.cycles).length, "cycle")}.`,
  ]);
}
