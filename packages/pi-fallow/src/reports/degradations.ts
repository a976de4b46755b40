import { countOf, joinArguments } from "pi-workbench-core/host";
import {
  describeFields,
  isObject,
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
import type { Degradation, RunRecord } from "./model.ts";

const NESTED = [
  "combined",
  "security",
  "check",
  "dead_code",
  "dupes",
  "duplication",
  "health",
  "complexity",
  "evidence",
  "data",
  "runtime_coverage",
  "semantic",
];
const MISSING_MODULES = "node_modules is missing, so imports of packages may be misjudged. Install the dependencies.";
export const NO_SOURCES: Degradation = {
  kind: "partial",
  message: "No source files were analysed. Check the folder, ignorePatterns and any path or workspace filter.",
};
const NO_TREND =
  "There is no trend, as no earlier snapshot was found. Save one in a shell: fallow health --save-snapshot";
const MODULES_KIND = "node-modules-missing";
const NO_SOURCES_KIND = "no-source-files-analyzed";

const partial = (message: string): Degradation => ({ kind: "partial", message });

/** A document and the reports that it embeds. */
export function partsOf(document: JsonObject): JsonObject[] {
  return [
    document,
    ...NESTED.map((key) => document[key])
      .filter(isObject)
      .flatMap(partsOf),
  ];
}

/** Every way in which Fallow did less than it was asked to, most of which leave its exit code at 0. */
export function findDegradations(document: JsonObject, run: RunRecord): Degradation[] {
  const parts = partsOf(document);
  const ignored = parts.flatMap(ignoredRequests);
  const all = run.failures.map(partial);
  all.push(...ignored);
  if (ignored.length === 0) all.push(...ignoredRefOnStderr(run.stderr), ...unusableDiff(run.stderr));
  for (const part of parts) all.push(...typeAwareGaps(part), ...omissions(part), ...diagnostics(part, run));
  if (foundNoSources(parts, run)) all.push(NO_SOURCES);
  if (lacksTrend(parts, run)) all.push(partial(NO_TREND));
  return distinct([...all, ...surroundings(parts, run)]);
}

export function distinct(degradations: Degradation[]): Degradation[] {
  return [...new Map(degradations.map((degradation) => [degradation.message, degradation])).values()];
}

/** Whether the report covers all that it was asked to. Nothing else may call a report complete. */
export function isComplete(degradations: readonly Degradation[]): boolean {
  return degradations.every(({ kind }) => kind === "project");
}

function hasDiagnostic(parts: JsonObject[], kind: string): boolean {
  return parts.some((part) => objects(part.workspace_diagnostics).some((diagnostic) => diagnostic.kind === kind));
}

// A part of a project has no node_modules of its own, so there the advice to install would mislead.
function surroundings(parts: JsonObject[], { partOf, stderr }: RunRecord): Degradation[] {
  if (partOf) {
    const message = `Only a part of a project was analysed, so what looks unused may be used in the rest. For all of it, add --root ${joinArguments([partOf])}`;
    return [{ kind: "project", message }];
  }
  // Older versions mention this on standard error only.
  const lacksModules = hasDiagnostic(parts, MODULES_KIND) || stderr.includes("node_modules directory not found");
  return lacksModules ? [{ kind: "project", message: MISSING_MODULES }] : [];
}

function lacksTrend(parts: JsonObject[], { args }: RunRecord): boolean {
  return args.includes("--trend") && !parts.some((part) => part.health_trend);
}

function foundNoSources(parts: JsonObject[], { command, args }: RunRecord): boolean {
  if (hasDiagnostic(parts, NO_SOURCES_KIND)) return true;
  // Older versions have no diagnostic for it. A narrowed run may rightly have nothing to look at.
  const isNarrowed = args.some((word) => /^(?:--(?:changed|base|diff|workspace)|-w)/.test(word));
  const isEmpty = (part: JsonObject): boolean => {
    if (command === "dupes") return object(part.stats).total_files === 0;
    // With no entry point, any source file would be reported as unused, unless only other kinds were asked for.
    // That is a guess, so it is left out for a Fallow that is new enough to state its gates, and has the diagnostic.
    if (command === "dead-code")
      return !part.gate_outcomes && object(part.entry_points).total === 0 && part.total_issues === 0;
    return ["issues", "all", "health"].includes(command) && object(part.summary).files_analyzed === 0;
  };
  return !isNarrowed && parts.some(isEmpty);
}

function ignoredRequests(part: JsonObject): Degradation[] {
  return Object.entries(object(part.request_outcomes)).flatMap(([name, value]) => {
    const { status, message, reason } = object(value);
    return status === "applied"
      ? []
      : [partial(text(message) || `--${name} was ignored (${words(reason ?? status)}).`)];
  });
}

function ignoredRefOnStderr(stderr: string): Degradation[] {
  const [, ref] = /--changed-since (?:failed for ref )?'(.*?)'/.exec(stderr) ?? [];
  if (ref === undefined) return [];
  return [
    partial(
      `--changed-since '${ref}' was ignored because git could not use it, so this report covers the whole project.`,
    ),
  ];
}

// A diff that could not be read, or that holds no lines and so filters out nearly every finding.
function unusableDiff(stderr: string): Degradation[] {
  return [...stderr.matchAll(/^fallow: warning \[diff-file\]: (.+)/gm)].map(([, message = ""]) => partial(message));
}

export function typeAwareOf(part: JsonObject): JsonObject {
  const meta = object(part._meta);
  return object(meta.type_aware ?? object(meta.check).type_aware);
}

function typeAwareGaps(part: JsonObject): Degradation[] {
  const typeAware = typeAwareOf(part);
  if (typeAware.executed === false) {
    const cause = strings(typeAware.warnings).join(" ");
    return [partial(`Type-aware analysis did not run, so these results are syntactic only. ${cause}`.trim())];
  }
  const completeness = text(object(typeAware.identity ?? part.identity).completeness);
  if (!completeness || completeness === "complete") return [];
  const reasons = [part, ...objects(typeAware.queries)]
    .flatMap((source) => objects(source.omissions))
    .map((omission) => `${words(omission.reason_code)} ${omission.count}`);
  const abstentions = object(typeAware.abstention_reasons);
  const detail = joinParts([...new Set(reasons), describeFields(abstentions, (key) => !abstentions[key])]);
  return [
    partial(
      `Type-aware evidence is ${completeness}${detail && ` (${detail})`}: it is advisory, and no proof that deleting is safe.`,
    ),
  ];
}

function omissions(part: JsonObject): Degradation[] {
  const clones = number(part.clone_groups_omitted);
  const decisions = number(object(part.truncated).collapsed);
  const evidence = Object.entries(object(part.evidence)).map(([name, section]) => {
    const { status, message } = object(section);
    return (status === "error" || status === "partial") && `Evidence on ${words(name)}: ${status}. ${text(message)}`;
  });
  return nonEmpty([
    clones && `Fallow left out ${countOf(clones, "clone group")}. Raise or drop --top.`,
    decisions && `Fallow left out ${countOf(decisions, "decision")}. Raise --max-decisions.`,
    part.actionable === false && `Runtime evidence is too thin to act on. ${text(part.actionability_reason)}`,
    ...objects(part.warnings).map((warning) => warning.message),
    ...evidence,
  ]).map(partial);
}

function diagnostics(part: JsonObject, { command }: RunRecord): Degradation[] {
  return objects(part.workspace_diagnostics).flatMap(({ kind, message, path, degrades_analysis }): Degradation[] => {
    // These are about informational records, which `issues` does not show.
    const isAboutRecords = /^(?:change-coupling|hotspot)/.test(text(kind));
    if (command === "issues" && isAboutRecords) return [];
    if (kind === MODULES_KIND || kind === NO_SOURCES_KIND) return [];
    // Older versions have no such flag.
    const degrades = degrades_analysis ?? /skipped|malformed|failure|degraded/.test(text(kind));
    if (!degrades) return [];
    const said = { message: text(message) || words(kind), path: text(path) };
    return [isAboutRecords ? { ...said, kind: "project" } : { ...said, kind: "unexamined", cause: text(kind) }];
  });
}
