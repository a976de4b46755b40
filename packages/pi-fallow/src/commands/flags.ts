import type { FlagGroup } from "./registry.ts";

export interface Flag {
  name: string;
  /** Undefined for a switch. A list holds the only values that Fallow accepts. */
  value?: "text" | "ref" | readonly string[];
}

/** Reads `--switch`, `--takes-text=`, `--takes-a-git-ref=REF` and `--one-of=a|b`. */
function flags(...lists: string[]): ReadonlyMap<string, Flag> {
  const entries = lists
    .flatMap((list) => list.trim().split(/\s+/))
    .map((word): [string, Flag] => {
      const [name = "", value] = word.split("=");
      if (value === undefined) return [name, { name }];
      return [name, { name, value: value === "" ? "text" : value === "REF" ? "ref" : value.split("|") }];
    });
  return new Map(entries);
}

/** Ours, and never passed on: it lists the findings and warnings that would be folded into a count. */
export const UNFOLD = "--unfold";

const PROJECT = `--changed-since=REF --base=REF --workspace= --changed-workspaces=REF --diff-file= --root= --config=
  --no-cache --threads= --max-file-size= ${UNFOLD}`;
const PRODUCTION = "--production --no-production";
const TYPE_AWARE = "--type-aware --no-type-aware --type-aware-project= --type-aware-require=best-effort|complete";
const COMMON = `${PROJECT} ${PRODUCTION} ${TYPE_AWARE} --include-entry-exports`;
const GATES = `--fail-on-issues --fail-on-regression --fail-on-stale-baseline --fail-on-baseline-growth
  --fail-on-parse-error --baseline= --baseline-mode=count|identity --baseline-base=REF --no-baseline
  --no-package-baselines --regression-baseline= --tolerance= --group-by=owner|directory|package|section --explain`;
const ANALYSES = "dead-code|dupes|health|architecture";
const SECTIONS = `--only=${ANALYSES} --skip=${ANALYSES} --production-dead-code --production-health --production-dupes
  --health-baseline= --dupes-baseline=`;
const TEST_COVERAGE = "--coverage= --coverage-root=";
const RUNTIME_COVERAGE = "--runtime-coverage= --min-invocations-hot=";
const TRAFFIC = "--min-observation-volume= --low-traffic-threshold=";
const CLONE_MODES = "strict|mild|weak|semantic";
const COMBINED_DUPES = `--dupes-mode=${CLONE_MODES} --dupes-near --dupes-threshold= --dupes-min-tokens=
  --dupes-min-lines= --dupes-min-occurrences= --dupes-skip-local --dupes-cross-language --dupes-ignore-imports
  --dupes-no-ignore-imports --dupes-ignore-symlinks --dupes-no-ignore-symlinks`;

const ISSUES_COMBINED = `--score ${PRODUCTION} ${TYPE_AWARE} ${TEST_COVERAGE} ${COMBINED_DUPES} --include-entry-exports --show-cascade`;
const ISSUES_SECURITY = `--surface ${RUNTIME_COVERAGE}`;

/** The options of `issues` that only one of its two analyses takes. Both get the rest. */
export const ONLY_FOR = { combined: flags(ISSUES_COMBINED), security: flags(ISSUES_SECURITY) };

/** The allowlist. Nothing here writes to the project, installs anything or uses the network. */
export const FLAGS: Record<FlagGroup, ReadonlyMap<string, Flag>> = {
  common: flags(COMMON),
  issues: flags(PROJECT, ISSUES_COMBINED, ISSUES_SECURITY, "--fail-on-issues"),
  combined: flags(
    COMMON,
    GATES,
    SECTIONS,
    TEST_COVERAGE,
    COMBINED_DUPES,
    "--score --trend --trend-from= --churn-file= --show-cascade",
  ),
  "dead-code": flags(
    `--unused-files --unused-exports --unused-deps --unused-types --private-type-leaks --deprecated-exports-in-use
    --unused-enum-members --unused-class-members --unused-store-members --unused-namespace-members
    --unused-protected-class-members --namespace-escapes --test-only-exports --unprovided-injects
    --unrendered-components --unused-component-props --absent-component-props --constant-parameters
    --unused-component-emits --unused-component-inputs --unused-component-outputs --unused-svelte-events
    --unused-effect-layers --unused-tagged-errors --unproduced-catch-tags --unused-server-actions
    --unused-load-data-keys --unresolved-imports --unlisted-deps --unlisted-binaries --duplicate-exports
    --duplicate-export-aliases --circular-deps --re-export-cycles --package-cycles --boundary-violations
    --policy-violations --stale-suppressions --unused-catalog-entries --empty-catalog-groups
    --unresolved-catalog-references --unused-dependency-overrides --misconfigured-dependency-overrides
    --trace= --trace-file= --trace-dependency= --impact-closure= --symbol-impact= --file= --finding-id= --top=
    --show-cascade`,
    COMMON,
    GATES,
  ),
  dupes: flags(
    `--mode=${CLONE_MODES} --near --min-tokens= --min-lines= --min-occurrences= --skip-local --cross-language
    --ignore-imports --no-ignore-imports --ignore-symlinks --no-ignore-symlinks --top= --trace= --threshold=
    --no-fragments`,
    COMMON,
    GATES,
  ),
  health: flags(
    `--complexity --file-scores --hotspots --targets --score --coverage-gaps --type-coupling --css --ownership
    --shallow-directories --complexity-breakdown --max-cyclomatic= --max-cognitive= --max-crap= --max-file-lines=
    --top= --sort=severity|cyclomatic|cognitive|lines --effort=low|medium|high --min-score=
    --min-severity=moderate|high|critical --report-only --since= --min-commits= --trend --trend-from= --churn-file=
    --mutation-report= --ownership-emails=raw|handle|anonymized|hash`,
    COMMON,
    GATES,
    TEST_COVERAGE,
    RUNTIME_COVERAGE,
    TRAFFIC,
  ),
  security: flags("--gate=new|newly-reachable --surface --file= --fail-on-issues", PROJECT, RUNTIME_COVERAGE),
  audit: flags(
    `--gate=new-only|all --staged --worsened=warn|error|off --fail-on-warnings --no-fail-on-warnings --max-crap=
    --dead-code-baseline= --no-css --css-deep --no-css-deep --mutation-report= --explain --brief --max-decisions=`,
    COMMON,
    SECTIONS,
    TEST_COVERAGE,
    RUNTIME_COVERAGE,
  ),
  inspect: flags("--file= --symbol= --symbol-chain --churn", COMMON),
  trace: flags(
    "--callers --callees --depth= --path= --eager-only --dependency= --specifier= --sites --limit= --cursor=",
    COMMON,
  ),
  flags: flags(
    `--top= --retirement --sort=age|sites|name --min-age= --flag-age=blame|pickaxe|off --reason= --flag-state=
    --max-flag-age=`,
    COMMON,
  ),
  "decision-surface": flags("--max-decisions=", COMMON),
  list: flags("--entry-points --files --plugins --boundaries --workspaces --entry-weight", COMMON),
  coverage: flags(
    RUNTIME_COVERAGE,
    TRAFFIC,
    "--top= --root= --config= --production --no-cache --blast-radius --importance",
    UNFOLD,
  ),
  "similar-code": flags(
    "--file= --threshold= --min-lines= --top= --candidates= --verdicts= --require-verdict-for-each-candidate --explain",
    PROJECT,
  ),
  page: flags(
    "--offset= --limit= --type= --path= --severity= --search= --in=tests|examples|benchmarks|fixtures|inherited --context",
    UNFOLD,
  ),
};

export const SHORT_FLAGS: Readonly<Record<string, string>> = {
  "-r": "--root",
  "-c": "--config",
  "-w": "--workspace",
  "-f": "--format",
  "-q": "--quiet",
  "-o": "--output-file",
};

const REFUSALS: [RegExp, string][] = [
  [/^--(?:output-file|json-file|sarif-file|save-.*|mark-viewed)$/, "it writes a file. Every report is saved anyway"],
  [/cloud|^--api-|^--(?:repo|allow-remote-extends)$/, "it uses the network or Fallow's cloud"],
  [/^--(?:yes|force)$/, "it confirms a change. Only fix-apply writes, and it needs no flag"],
  [/^--(?:format|output|ci|lean|full-tables)$/, "reports are always read as JSON, in full"],
  [/^--summary$/, 'it changes nothing in a JSON report. The tool gives counts alone with detail "summary"'],
  [/^--include-dupes$/, "it changes nothing in a JSON report. Use all for dead code and duplication together"],
  [/^--walkthrough/, "that report is not read here. Use audit --brief, or run it in a shell"],
];

/** Why a flag is kept off the allowlist, where there is more to say than that it is unknown. */
export function reasonToRefuse(name: string): string | undefined {
  return REFUSALS.find(([pattern]) => pattern.test(name))?.[1];
}
