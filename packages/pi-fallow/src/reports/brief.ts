import { countOf } from "pi-workbench-core/host";
import { readAudit } from "./analyses.ts";
import { placeOf, readEntry } from "./entries.ts";
import { type JsonObject, joinParts, nonEmpty, number, object, objects, strings, text, words } from "./json.ts";
import { createEntry, type Entry, type Reading } from "./model.ts";

/** The audit's own parts. The others are guidance for a reviewer, and hold no finding. */
const AUDIT = [
  "kind",
  "verdict",
  "attribution",
  "base_ref",
  "changed_files_count",
  "dead_code",
  "duplication",
  "complexity",
  "diff_risk",
  "_meta",
];

/** `audit --brief`: the audit, with where a reviewer should look and what to decide. */
export function readBrief(brief: JsonObject): Reading {
  const audit = readAudit(Object.fromEntries(Object.entries(brief).filter(([key]) => AUDIT.includes(key))));
  const focus = object(brief.focus);
  const impact = object(brief.impact_closure);
  const affected = strings(impact.affected_not_shown);
  const records = [
    ...objects(object(brief.decisions).decisions).map((raw) => readEntry("decisions", "other", raw)),
    ...objects(brief.weakening).map((raw) => noted("Weakened checks", raw, `${words(raw.kind)}: ${raw.evidence}`)),
    ...objects(focus.review_here).map((raw) => noted("Review here", raw, text(raw.reason))),
    ...objects(focus.deprioritized).map((raw) => noted("Needs less review", raw, text(raw.reason))),
    ...affected.map((path) => noted("Affected, but not changed", { path }, "")),
  ];
  const unlisted = (number(impact.affected_count) ?? 0) - affected.length;
  const answer = nonEmpty([
    describeTriage(object(brief.triage)),
    ...Object.entries(object(brief.deltas)).map(
      ([key, list]) => strings(list).length > 0 && `${words(key)}: ${strings(list).join(", ")}.`,
    ),
    unlisted > 0 && `${countOf(unlisted, "more file")} may be affected, which Fallow does not list.`,
    "A brief never fails its gate.",
  ]);
  return { ...audit, answer: [...answer, ...audit.answer], records: [...records, ...audit.records] };
}

function noted(section: string, raw: JsonObject, note: string): Entry {
  return createEntry(section, { type: section.toLowerCase().replace(/\W+/g, "-"), places: placeOf(raw), note, raw });
}

function describeTriage({ risk_class, review_effort, hunks, net_lines }: JsonObject): string | false {
  const size = joinParts([
    typeof hunks === "number" && countOf(hunks, "hunk"),
    text(net_lines) && `net lines ${net_lines}`,
  ]);
  return Boolean(risk_class) && `Risk ${risk_class}, review effort: ${words(review_effort)}${size && ` (${size})`}.`;
}
