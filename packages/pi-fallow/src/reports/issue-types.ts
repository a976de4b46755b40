import { words } from "./json.ts";

/** The issue types that `explain` knows, checked against Fallow's own list in a test. Others are still listed. */
export const ISSUE_TYPES: ReadonlySet<string> = new Set(
  `unused-file unused-export unused-type private-type-leak deprecated-export-in-use unused-dependency
  unused-dev-dependency unused-optional-dependency type-only-dependency test-only-dependency
  dev-dependency-in-production unused-enum-member unused-class-member unused-store-member
  unused-protected-class-member namespace-escape test-only-export unused-namespace-member unresolved-import
  unlisted-dependency unlisted-binary duplicate-export duplicate-export-alias circular-dependency re-export-cycle
  package-cycle boundary-violation boundary-coverage boundary-call-violation policy-violation stale-suppression
  unused-catalog-entry empty-catalog-group unresolved-catalog-reference unused-dependency-override
  misconfigured-dependency-override invalid-client-export mixed-client-server-barrel misplaced-directive
  unprovided-inject unrendered-component absent-component-prop constant-parameter unused-component-prop
  unused-component-emit unused-component-input unused-component-output unused-svelte-event unused-effect-layer
  unused-tagged-error unproduced-catch-tag unused-server-action unused-load-data-key prop-drilling thin-wrapper
  duplicate-prop-shape route-collision dynamic-segment-name-conflict high-complexity refactoring-target untested-file
  untested-export code-duplication feature-flag tainted-sink client-server-leak hardcoded-secret`.split(/\s+/),
);

const IRREGULAR: Readonly<Record<string, string>> = {
  boundary_coverage_violations: "boundary-coverage",
  deprecated_exports_in_use: "deprecated-export-in-use",
  dev_dependencies_in_production: "dev-dependency-in-production",
  duplicate_export_aliases: "duplicate-export-alias",
  prop_drilling_chains: "prop-drilling",
  targets: "refactoring-target",
};

/** The issue type of the entries under a key of Fallow's output. */
export function typeOfKey(key: string): string {
  return IRREGULAR[key] ?? key.replace(/ies$/, "y").replace(/s$/, "").replaceAll("_", "-");
}

export function titleOfKey(key: string): string {
  const title = words(key === "targets" ? "refactoring targets" : key);
  return title.charAt(0).toUpperCase() + title.slice(1);
}
