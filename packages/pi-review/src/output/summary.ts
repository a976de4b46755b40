// The sentences that the terminal, the page and the pull request share.
import { countOf } from "pi-workbench-core/host/text";
import { blocks, type Finding, isStanding, standing } from "../findings/finding.ts";
import { isReproduced, type Proof } from "../findings/proof.ts";
import { costText, isUnverified, type ReviewReport } from "../findings/report.ts";

/** The headings under which findings are listed, in order. */
export const GROUPS = [
  "Reproduced",
  "Blocking",
  "Not blocking",
  "Pre-existing",
  "Fixed",
  "Dismissed",
  "Resolved",
  "Refuted",
] as const;

const PROOF_LABELS = { reproduced: "reproduced", "not-reproduced": "not reproduced", "not-run": "not run" };

export function headline(report: ReviewReport): string {
  const isSimplify = report.level === "simplify";
  const subject = isSimplify ? "Simplify" : "Review";
  const tail = present([tally(report), undoneCount(report), news(report), ...caveats(report)]).join("; ");
  if (report.status === "incomplete") return `${subject} incomplete: ${tail} so far`;
  return `${subject}${!isSimplify && isClean(report) ? " clean" : ""}: ${tail}`;
}

function isClean({ status, coverage, findings, staticEvidence, leftBehind }: ReviewReport): boolean {
  const isInDoubt = findings.some((finding) => groupOf(finding) === "Dismissed" || isRefutedDespiteTest(finding));
  return (
    status === "clean" && coverage.files.length > 0 && !isInDoubt && !leftBehind && !staticEvidence?.findings.length
  );
}

function isRefutedDespiteTest(finding: Finding): boolean {
  return groupOf(finding) === "Refuted" && isReproduced(finding);
}

/** Such as `2 blocking`, or false for none. */
function count(findings: Finding[], label: string, test: (finding: Finding) => boolean): string | false {
  const matching = findings.filter(test).length;
  return matching > 0 && `${matching} ${label}`;
}

/** The findings that stand, and what became of them. */
function tally(report: ReviewReport): string {
  const findings = standing(report);
  const noun = report.level === "simplify" ? "clean-up" : "finding";
  const hasEdits = report.edits !== undefined && report.edits.result !== "unchanged";
  const none = hasEdits ? `no ${noun}s reported` : `no ${noun}s`;
  return present([
    findings.length > 0 ? countOf(findings.length, noun) : none,
    count(findings, "blocking", blocks),
    ...["reproduced", "reproduced earlier"].map((label) =>
      count(findings, label, ({ proof }) => proofLabel(proof) === label),
    ),
    ...["fixed", "reverted", "skipped"].map((name) => count(findings, name, ({ outcome }) => outcome === name)),
    isUnverified(report) && "edits unverified",
  ]).join(", ");
}

function undoneCount({ level, edits }: ReviewReport): string | false {
  const undone = edits?.restored.length ?? 0;
  return level === "simplify" && undone > 0 && `${countOf(undone, "file")} undone`;
}

/** How the findings stand to the review before, and those that are closed but must be counted. */
function news(report: ReviewReport): string | false {
  const { findings, leftBehind } = report;
  const parts = present([
    count(standing(report), "new", ({ history }) => history === "new"),
    count(standing(report), "still open", ({ history, outcome }) => history === "still-open" && outcome !== "fixed"),
    count(findings, "resolved", ({ history }) => history === "resolved"),
    leftBehind !== undefined && `${leftBehind} no longer in scope`,
    count(findings, "dismissed", (finding) => groupOf(finding) === "Dismissed"),
    count(findings, "refuted although reproduced", isRefutedDespiteTest),
  ]);
  return parts.length > 0 && parts.join(", ");
}

function caveats(report: ReviewReport): string[] {
  const { files, skipped } = report.coverage;
  const statics = report.staticEvidence?.findings.length ?? 0;
  return present([
    statics > 0 && countOf(statics, "static finding"),
    skipped.length > 0 && `${countOf(skipped.length, "file")} skipped`,
    files.length === 0 && standing(report).length === 0 && "no file was named as examined",
  ]);
}

function proofLabel(proof: Proof | undefined): string | undefined {
  return proof?.isEarlier ? "reproduced earlier" : proof && PROOF_LABELS[proof.status];
}

/** As at `low`. Saying so once spares each line of a list the label. */
export function noneIsVerified(report: ReviewReport): boolean {
  const findings = standing(report);
  return findings.length > 0 && findings.every(({ verdict }) => verdict === "unverified");
}

export function listHeadline(report: ReviewReport): string {
  return headline(report) + (noneIsVerified(report) && report.level !== "simplify" ? " (no verifier voted)" : "");
}

export function groupOf(finding: Finding): (typeof GROUPS)[number] {
  if (finding.verdict === "refuted") return finding.history === "resolved" ? "Resolved" : "Refuted";
  if (finding.dismissed) return "Dismissed";
  if (finding.outcome === "fixed") return "Fixed";
  if (isReproduced(finding)) return "Reproduced";
  if (finding.preExisting) return "Pre-existing";
  return blocks(finding) ? "Blocking" : "Not blocking";
}

export function labels(finding: Finding): string[] {
  const { severity, preExisting, verdict, proof, history, dismissed, outcome } = finding;
  if (history === "resolved") return [severity, history];
  return present([
    severity,
    blocks(finding) && "blocking",
    preExisting && "pre-existing",
    verdict,
    proofLabel(proof),
    dismissed && "dismissed",
    isStanding(finding) && outcome !== "fixed" && history?.replace("-", " "),
    outcome !== "open" && outcome,
  ]);
}

/** The labels that set a finding apart where it has one line, without those that are `known` from its headings. */
export function stateOf(finding: Finding, known: string[] = []): string {
  const usual = [finding.severity, "blocking", "confirmed", "not run", ...known];
  return labels(finding)
    .filter((label) => !usual.includes(label))
    .join(", ");
}

export function present(texts: (string | false | undefined)[]): string[] {
  return texts.filter((text) => typeof text === "string");
}

/** A finding's prose, in reading order. */
export function details(finding: Finding, { everyVote = false } = {}): [string, string][] {
  const { duplicates = [], votes = [], verdict, note, proof, dismissed } = finding;
  const rows: [string, string][] = [
    ["Scenario", finding.scenario],
    ["Evidence", finding.evidence],
    ["Expected", finding.expected],
    ["Fix", finding.fix],
  ];
  for (const criterion of finding.acceptance) rows.push(["Accept when", criterion]);
  for (const title of duplicates) rows.push(["Also reported as", title]);
  // Agreement needs no explaining; a doubt or a failure does.
  const doubts = verdict === "confirmed" ? [] : votes.filter((vote) => vote.verdict !== "confirmed");
  for (const vote of everyVote ? votes : doubts) rows.push([`Verifier (${vote.verdict})`, vote.reason]);
  if (proof) rows.push(["Proof", proofSentence(proof)]);
  if (dismissed) rows.push(["Dismissed", dismissed.reason || "No reason was given."]);
  if (note) rows.push(["Outcome", note]);
  return rows;
}

function proofSentence({ status, reason, isEarlier }: Proof): string {
  return `${PROOF_LABELS[status]}${isEarlier ? " in an earlier review" : ""}: ${reason.replace(/\.$/, "")}.`;
}

export function pastCeilingSentence(report: ReviewReport): string | undefined {
  const ids = standing(report).flatMap(({ id, isPastCeiling }) => (isPastCeiling ? id : []));
  if (ids.length === 0) return undefined;
  return `Left unverified at the ceiling on agents: ${ids.join(", ")}. Raise maxAgents, and run it again to verify them.`;
}

export function coverageSentence({ level, scope, warning, coverage, cost }: ReviewReport): string {
  const { files, finders, skipped } = coverage;
  const finished = finders.filter(({ status }) => status === "done").length;
  const facts = present([
    files.length > 0 && countOf(files.length, "file"),
    skipped.length > 0 && `${skipped.length} skipped`,
    level !== "simplify" && `${level} effort`,
    finders.length > 0 && `${finished} of ${countOf(finders.length, "finder")} finished`,
    cost.agents ? countOf(cost.agents, "agent") : undefined,
    costText(cost),
  ]);
  return `Scope: ${scope}. ${facts.join(", ")}.${warning ? ` ${warning}` : ""}`;
}
