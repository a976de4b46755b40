import { countOf } from "pi-workbench-core/host";
import { titleOfKey, typeOfKey } from "./issue-types.ts";
import {
  describeFields,
  firstText,
  type JsonObject,
  joinParts,
  number,
  object,
  objects,
  strings,
  text,
  words,
} from "./json.ts";
import { type Category, createEntry, type Entry, type Place } from "./model.ts";

const PATH_KEYS = ["path", "file", "from_path", "from_file", "anchor_file", "consumer_file", "barrel_file"];
const PLACE_LISTS = ["instances", "locations", "edges", "imported_from", "hops", "sites"];
const SUBJECT_KEYS = [
  ...["export_name", "member_name", "package_name", "specifier", "flag_name", "prop_name", "component_name"],
  ...["entry_name", "name", "function", "prop", "callee", "rule_id", "rule", "code", "identity", "key"],
];
const EVIDENCE_KEYS = ["message", "question", "recommendation", "evidence", "reason", "description"];
const USED = new Set([...PATH_KEYS, ...SUBJECT_KEYS, ...EVIDENCE_KEYS, "parent_name", "files", "introduced"]);
const PLUMBING =
  /(?:^|_)(?:id|line|col|severity|hash|caveats)$|^(?:span_start|kind|is_type_only|length|location|signal_key|attribution)$/;

/** Actions that hide a finding instead of fixing it. */
const SILENCES = /^suppress|^add-to-config$/;

export function placeOf(raw: JsonObject): Place[] {
  const path = firstText(raw, PATH_KEYS);
  const line = number(raw.line ?? raw.start_line ?? raw.anchor_line) || undefined;
  return path ? [{ path, line, endLine: number(raw.end_line) }] : [];
}

function placesOf(raw: JsonObject): Place[] {
  const own = placeOf(raw);
  if (own.length > 0) return own;
  const list = PLACE_LISTS.find((key) => objects(raw[key]).length > 0);
  return list ? objects(raw[list]).flatMap(placeOf) : strings(raw.files).map((path) => ({ path }));
}

/** Reads one element of the array `key`. It relies only on common field names, so a new kind still makes sense. */
export function readEntry(key: string, category: Category, raw: JsonObject): Entry {
  const actions = objects(raw.actions);
  const special = SPECIAL[key]?.(raw);
  return createEntry(special?.section ?? titleOfKey(key), {
    type: special?.type ?? typeOfKey(key),
    category,
    severity: firstText(raw, ["severity", "effective_severity"]),
    subject: joinParts([raw.parent_name, firstText(raw, SUBJECT_KEYS)], "."),
    note: special?.note ?? describeFields(raw, (field) => USED.has(field) || PLUMBING.test(field)),
    evidence: firstText(raw, EVIDENCE_KEYS) || text(object(raw.semantic).explanation),
    action: text(actions.find((action) => !SILENCES.test(text(action.type)))?.description),
    places: placesOf(raw),
    stableId: firstText(raw, ["stable_id", "finding_id"]) || undefined,
    status: statusOf(raw),
    autoFixable: actions.some((action) => action.auto_fixable === true),
    raw,
    ...special,
  });
}

function statusOf({ introduced, attribution }: JsonObject): Entry["status"] {
  if (typeof introduced !== "boolean") return undefined;
  if (attribution === "worsened") return "worsened";
  return introduced ? "introduced" : "inherited";
}

function clone(raw: JsonObject): Partial<Entry> {
  const lines = number(raw.line_count) ?? 0;
  return {
    type: "code-duplication",
    section: "Duplicated code",
    category: "duplication",
    relation: "copies",
    note: countOf(lines, "line"),
    brief: { legend: "lines", note: String(lines) },
    action: "Extract the shared code",
    stableId: text(raw.fingerprint) || undefined,
    weight: lines * objects(raw.instances).length,
  };
}

function complexity(raw: JsonObject): Partial<Entry> {
  // The CRAP score is named only where it alone explains why a function is listed.
  const crap = raw.exceeded === "crap" && `CRAP ${Math.round(number(raw.crap) ?? 0)}`;
  const grown = objects(raw.worsened_metrics).filter(({ metric }) => metric !== "crap" || crap);
  const growth = joinParts(grown.map(({ metric, base, head }) => `${words(metric)} ${base} → ${head}`));
  const isGuess = crap && raw.coverage_source !== "istanbul";
  const figures = isGuess
    ? { legend: "worst first", note: "" }
    : { legend: "cyclomatic/cognitive", note: joinParts([`${raw.cyclomatic}/${raw.cognitive}`, crap], " ") };
  const subject = /^<(?:arrow|anonymous)>$/.test(text(raw.name)) ? "" : undefined;
  return {
    type: "high-complexity",
    section: "Complex functions",
    category: "health",
    note: growth || joinParts([`cyclomatic ${raw.cyclomatic}`, crap || `cognitive ${raw.cognitive}`]),
    brief: growth ? undefined : { ...figures, subject },
    weight: (number(raw.cyclomatic) ?? 0) + (number(raw.cognitive) ?? 0),
  };
}

function security(raw: JsonObject): Partial<Entry> {
  const callee = text(object(object(raw.candidate).sink).callee);
  const weakness = raw.cwe && `CWE-${raw.cwe}`;
  const reach = raw.source_backed ? "untrusted input reaches it" : "";
  const kind = text(raw.category ?? raw.kind);
  return {
    type: text(raw.kind) || "security-candidate",
    section: "Security candidates",
    category: "security",
    subject: joinParts([kind, callee && `in ${callee}`], " "),
    note: joinParts([weakness, reach]),
    brief: { heading: joinParts([kind, weakness], " "), subject: callee, note: reach && `(${reach})` },
    // The heading says once that all of them are candidates.
    evidence: text(raw.evidence).replace("Candidate for verification: confirm", "Confirm"),
    action: "Verify first; a candidate is not a confirmed vulnerability",
    // Its `finding_id` changes when lines shift.
    stableId: text(raw.stable_finding_id) || undefined,
    weight: Number(raw.source_backed === true),
  };
}

// A short cycle is the easiest to break, and often a part of the longer ones.
const cycle = (raw: JsonObject): Partial<Entry> => ({
  relation: "chain",
  note: "",
  weight: -strings(raw.files).length,
});

const SPECIAL: Readonly<Record<string, (raw: JsonObject) => Partial<Entry>>> = {
  clone_groups: clone,
  complex_functions: complexity,
  security_findings: security,
  circular_dependencies: cycle,
  duplicate_exports: ({ locations }) => {
    const { length } = objects(locations);
    return {
      note: "",
      brief: { legend: "in 2 files unless noted", note: length > 2 ? `in ${length}` : "", countsPlaces: true },
    };
  },
  // Its files are sorted, so they are members and not a chain.
  duplicate_export_aliases: (raw) => ({ subject: strings(raw.export_names).join(", "), note: "" }),
  re_export_cycles: (raw) => ({ note: words(raw.kind) }),
  package_cycles: (raw) => ({ subject: [...strings(raw.packages), strings(raw.packages)[0]].join(" → "), note: "" }),
  boundary_violations: (raw) => ({ subject: `imports ${raw.to_path}`, note: `${raw.from_zone} → ${raw.to_zone}` }),
  stale_suppressions: (raw) => ({ subject: firstText(object(raw.origin), ["issue_kind", "export_name", "type"]) }),
  runtime_coverage_findings: (raw) => ({
    section: "Runtime coverage",
    category: "runtime",
    evidence: describeFields(object(raw.evidence)),
  }),
  attack_surface: (raw) => ({
    subject: text(object(raw.sink).category),
    places: [raw.source, raw.sink].flatMap((end) => placeOf(object(end))),
    evidence: text(object(raw.defensive_boundary).verification_prompt),
  }),
  file_scores: (raw) => ({
    note: `maintainability ${raw.maintainability_index}, fan-in ${raw.fan_in}, fan-out ${raw.fan_out}, ${raw.lines} lines`,
  }),
  hotspots: (raw) => ({ note: `score ${raw.score}, ${raw.commits} commits, ${raw.trend}` }),
  targets: (raw) => ({ subject: text(raw.recommendation), note: `${raw.effort} effort`, evidence: "", action: "" }),
  decisions: (raw) => ({
    subject: text(raw.category),
    note: "",
    evidence: joinParts([raw.question, raw.tradeoff], " "),
  }),
};
