import { oneLine } from "pi-workbench-core/host/text";
import type { CitedPlace, Unnumbered } from "../findings/finding.ts";
import type { Draft } from "../findings/report.ts";
import type { FoundClaim } from "../findings/schemas.ts";
import { locate, reviewedCode } from "../scope/code.ts";
import { touchedLines } from "../scope/hunks.ts";
import type { ReviewScope } from "../scope/scope.ts";
import type { FinderResult } from "./find.ts";
import { mergeDuplicates } from "./merge.ts";

type LocatedClaims = Pick<Draft, "problems" | "warning" | "unlocated" | "coverage"> & { findings: Unnumbered[] };

/** Holds the finders' claims against the code, merges them, and accounts for whatever went wrong. */
export async function locateClaims(
  scope: ReviewScope,
  results: FinderResult[],
  cwd: string,
  since?: ReviewScope,
): Promise<LocatedClaims> {
  const code = reviewedCode(scope, cwd, since);
  const findings: Unnumbered[] = [];
  const unlocated: NonNullable<Draft["unlocated"]> = [];
  const problems: string[] = [];
  for (const { name, claims, failure } of results) {
    if (failure) problems.push(`The finder for ${name} failed: ${failure}`);
    for (const claim of claims.map(ownFields)) {
      const { place, reason } = await locate(code, claim);
      if (!place) {
        unlocated.push({ ...claim, reason });
        problems.push(`The finder for ${name} reported "${oneLine(claim.title, 200)}", but ${reason}`);
      } else {
        const preExisting = !isChanged(scope, place) && !(since && isChanged(since, place));
        const renamedFrom = scope.files.find(({ path }) => path === place.file)?.renamedFrom;
        findings.push({
          ...claim,
          ...place,
          preExisting,
          renamedFrom,
          finders: [name],
          verdict: "unverified",
          outcome: "open",
        });
      }
    }
  }
  const finders = results.map(({ name, angles, files, status }) => ({ name, angles, files, status }));
  return {
    findings: mergeDuplicates(findings),
    problems,
    warning: scope.warning,
    unlocated,
    coverage: { files: scope.files.map(({ path }) => path), skipped: scope.skipped, finders },
  };
}

// A model may add fields, such as a verdict of its own.
function ownFields(claim: FoundClaim): FoundClaim {
  const { title, severity, blocking, file, line, scenario, evidence, expected, fix, acceptance, replacement } = claim;
  return { title, severity, blocking, file, line, scenario, evidence, expected, fix, acceptance, replacement };
}

export function isChanged({ files }: ReviewScope, { file, line }: CitedPlace): boolean {
  const diff = files.find(({ path, renamedFrom }) => path === file || renamedFrom === file);
  if (!diff) return false;
  // A deletion, a move or a new mode concerns the file as a whole.
  return diff.path !== file || diff.status === "deleted" || !diff.hunks || touchedLines(diff.hunks).has(line);
}
