import type { Finding } from "../findings/finding.ts";
import { citesSameCode, followPlace } from "../findings/place.ts";
import { workingCode } from "./code.ts";

/** Findings whose code has moved since the review, at the lines where the working tree now has it. */
export async function atPresentPlaces(root: string, findings: Finding[]): Promise<Finding[]> {
  const code = await workingCode(root);
  const placed: Finding[] = [];
  for (const finding of findings) {
    const source = await code.read(finding.file);
    const place = source && !source.deleted ? followPlace(finding, source.lines) : finding;
    placed.push(citesSameCode(finding, place) ? { ...finding, ...place } : finding);
  }
  return placed;
}
