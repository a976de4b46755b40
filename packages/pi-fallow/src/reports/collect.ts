import { readEntry } from "./entries.ts";
import { isObject, type JsonObject, objects } from "./json.ts";
import type { Category, Entry } from "./model.ts";

const CATEGORIES: Readonly<Record<string, Category>> = {
  check: "dead code",
  dead_code: "dead code",
  "dead-code": "dead code",
  "dead-code-grouped": "dead code",
  dupes: "duplication",
  duplication: "duplication",
  health: "health",
  complexity: "health",
  security: "security",
  runtime_coverage: "runtime",
};

/** Bookkeeping, and other views of entries that are listed elsewhere. */
const SKIPPED = new Set(
  `pi_fallow _meta summary stats config gate_outcomes request_outcomes workspace_diagnostics next_steps warnings
  entry_points clone_families clone_regions unresolved_callee_diagnostics baseline baseline_deltas baseline_staleness
  package_baselines finding_id_query vital_signs health_score health_trend hotspot_summary provenance attribution
  actions_meta framework_health trace_file trace_export impact_closure symbol_chain semantic_trace symbol_impact
  threshold_overrides inline_threshold_overrides`.split(/\s+/),
);

/** Whatever is under these keys informs, and is not a finding. */
const INFORMATIONAL = new Set(
  `file_scores hotspots targets large_functions change_coupling shallow_directories css_analytics styling_health mutation
  hot_paths blast_radius importance attack_surface mirrored_directories shared_state cleared_complexity feature_flags
  retirement decisions workspaces churn api_surface targeted_tests`.split(/\s+/),
);

/** Keys that say little without the key above them. */
const VAGUE = new Set(["findings", "files", "exports", "pairs", "entries"]);
const RENAMED: Readonly<Record<string, string>> = {
  health_findings: "complex_functions",
  complexity_findings: "complex_functions",
  coverage_gaps_files: "untested_files",
  coverage_gaps_exports: "untested_exports",
};

interface Position {
  parent: string;
  category: Category;
  informational: boolean;
}

interface List extends Omit<Position, "parent"> {
  name: string;
  items: JsonObject[];
}

/**
 * Gathers every list of objects in a document. A list counts as findings unless it is known to be something else,
 * so that a kind which a later Fallow adds is shown rather than lost.
 */
export function collectEntries(document: JsonObject, kind: string): { findings: Entry[]; records: Entry[] } {
  const lists = listsIn(document, { parent: kind, category: CATEGORIES[kind] ?? "other", informational: false });
  const read = ({ name, category, items }: List): Entry[] =>
    items.map((raw) => readEntry(RENAMED[name] ?? name, category, raw));
  return {
    findings: lists.filter((list) => !list.informational).flatMap(read),
    records: lists.filter((list) => list.informational).flatMap(read),
  };
}

function listsIn(node: JsonObject, at: Position): List[] {
  return Object.entries(node).flatMap(([key, value]): List[] => {
    if (SKIPPED.has(key)) return [];
    // Grouped dead code is listed nowhere else. Other groups repeat the lists beside them.
    if (key === "groups")
      return at.category === "dead code" ? objects(value).flatMap((group) => listsIn(group, at)) : [];
    const informational = at.informational || INFORMATIONAL.has(key);
    if (isObject(value)) {
      const parent = key === "data" ? at.parent : key;
      return listsIn(value, { parent, category: CATEGORIES[key] ?? at.category, informational });
    }
    const name = VAGUE.has(key) ? `${at.parent}_${key}` : key;
    return [{ name, category: at.category, informational, items: objects(value) }];
  });
}
