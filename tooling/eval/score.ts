import { type Finding, standing } from "../../packages/pi-review/src/findings/finding.ts";
import { isReproduced } from "../../packages/pi-review/src/findings/proof.ts";
import type { ReviewReport } from "../../packages/pi-review/src/findings/report.ts";
import type { Case } from "./case.ts";

export interface Score {
  name: string;
  planted: boolean;
  /** A review that did not finish is neither a miss nor a clean pass. */
  complete: boolean;
  found: boolean;
  /** Whether a test bore out any finding. */
  reproduced: boolean;
  /** Findings about the change that do not describe its planted bug. */
  others: number;
  tokens: number;
  dollars: number;
}

const LINE_SLACK = 2;

export function score({ name, file, bug }: Case, report: ReviewReport | undefined): Score {
  const findings = report ? standing(report) : [];
  const isHit = (finding: Finding): boolean =>
    bug !== undefined &&
    finding.file === file &&
    finding.line >= bug.lines[0] - LINE_SLACK &&
    finding.line <= bug.lines[1] + LINE_SLACK &&
    bug.says.test([finding.title, finding.scenario, finding.fix].join("\n"));
  return {
    name,
    planted: bug !== undefined,
    complete: report !== undefined && report.status !== "incomplete",
    found: findings.some(isHit),
    reproduced: findings.some(isReproduced),
    others: findings.filter((finding) => !isHit(finding) && !finding.preExisting).length,
    tokens: report?.cost.tokens ?? 0,
    dollars: report?.cost.dollars ?? 0,
  };
}

export function describeScore({ name, planted, complete, found, others }: Score): string {
  if (!complete) return `${name}: incomplete`;
  if (planted) return `${name}: ${found ? "found" : "missed"}${others > 0 ? `, and ${others} more` : ""}`;
  return `${name}: ${others > 0 ? `false alarm (${others})` : "clean"}`;
}

export function describeProof({ name }: Case, { findings }: ReviewReport): string {
  const proof = findings[0]?.proof;
  return `${name}: ${proof?.status} (${proof?.reason})`;
}

export function summariseProofs(scores: Score[]): string {
  const count = (planted: boolean): string => {
    const cases = scores.filter((each) => each.complete && each.planted === planted);
    return `${cases.filter(({ reproduced }) => reproduced).length} of ${cases.length}`;
  };
  return `Planted changes with a reproduced finding: ${count(true)}\nClean changes with a reproduced finding: ${count(false)}`;
}

export function summarise(scores: Score[]): string {
  const planted = scores.filter((each) => each.complete && each.planted);
  const clean = scores.filter((each) => each.complete && !each.planted);
  const sum = (list: Score[], field: "others" | "tokens" | "dollars"): number =>
    list.reduce((total, each) => total + each[field], 0);
  const share = (part: Score[], whole: Score[]): string =>
    whole.length > 0
      ? `${part.length} of ${whole.length} (${Math.round((100 * part.length) / whole.length)}%)`
      : "not measured";
  return [
    `Recall of planted bugs: ${share(
      planted.filter(({ found }) => found),
      planted,
    )}`,
    `Clean changes with a false alarm: ${share(
      clean.filter(({ others }) => others > 0),
      clean,
    )}`,
    `Other findings on planted changes, not judged: ${sum(planted, "others")}`,
    `Incomplete reviews, left out of the above: ${scores.length - planted.length - clean.length}`,
    `Cost: ${sum(scores, "tokens").toLocaleString("en")} tokens, $${sum(scores, "dollars").toFixed(4)}`,
  ].join("\n");
}
