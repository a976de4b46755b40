// The sentences that the terminal, the page and the pull request share.
import { countOf } from "pi-workbench-core/host/text";
import { blocks, type Finding, isStanding, standing } from "../findings/finding.ts";
import { isReproduced, type Proof } from "../findings/proof.ts";
import { costText, type Edits, type IrreversibleEdit, isUnverified, type ReviewReport } from "../findings/report.ts";
import { applyCommand } from "../store/files.ts";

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
  const findings = standing(report);
  const count = (label: string, test: (finding: Finding) => boolean, among = findings): string | false => {
    const matching = among.filter(test).length;
    return matching > 0 && `${matching} ${label}`;
  };
  const isSimplify = report.level === "simplify";
  const noun = isSimplify ? "clean-up" : "finding";
  const counts = present([
    findings.length > 0
      ? countOf(findings.length, noun)
      : `no ${noun}s${report.edits?.result === "unchanged" || !report.edits ? "" : " reported"}`,
    count("blocking", blocks),
    count("reproduced", isReproduced),
    ...(["fixed", "reverted", "skipped"] as const).map((name) => count(name, ({ outcome }) => outcome === name)),
    isUnverified(report) && "edits unverified",
  ]);
  const dismissed = count("dismissed", (finding) => groupOf(finding) === "Dismissed", report.findings);
  const news = present([
    count("new", ({ history }) => history === "new"),
    count("still open", ({ history, outcome }) => history === "still-open" && outcome !== "fixed"),
    count("resolved", ({ history }) => history === "resolved", report.findings),
    dismissed,
  ]);
  const undone = report.edits?.restored.length ?? 0;
  const statics = report.staticEvidence?.findings.length ?? 0;
  const subject = isSimplify ? "Simplify" : "Review";
  const { files, skipped } = report.coverage;
  const asides = present([
    isSimplify && undone > 0 && `${countOf(undone, "file")} undone`,
    news.length > 0 && news.join(", "),
    statics > 0 && countOf(statics, "static finding"),
    skipped.length > 0 && `${countOf(skipped.length, "file")} skipped`,
    files.length === 0 && findings.length === 0 && "no file was named as examined",
  ]);
  const tail = [counts.join(", "), ...asides].join("; ");
  if (report.status === "incomplete") return `${subject} incomplete: ${tail} so far`;
  const isClean = report.status === "clean" && !isSimplify && statics === 0 && files.length > 0 && !dismissed;
  return `${subject}${isClean ? " clean" : ""}: ${tail}`;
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
    proof && PROOF_LABELS[proof.status],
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

export function editsSentence(edits: Edits): string {
  const { uncovered = [] } = edits;
  const gap = uncovered.length > 0 ? ` No check covers ${uncovered.join(", ")}, so those edits are unverified.` : "";
  return resultSentence(edits) + gap;
}

function resultSentence({ result, command, failure, runs, irreversible = [] }: Edits): string {
  const all = irreversible.length > 0 ? "all that could be" : "all the edits";
  switch (result) {
    case "unchanged":
      return "No file was changed, as far as git can see.";
    case "unchecked":
      return `The edits were kept, but nothing verified them: ${failure?.summary ?? "no check was found. Set verifyCommand in review/settings.json"}.`;
    case "passed":
      return `The edits were kept: ${command} passed.`;
    case "partly-restored":
      return `${failure?.summary}, so the edits to blame were undone. The rest pass together (${countOf(runs, "run")}).`;
    case "restored":
      return `${failure?.summary}, and no set of the edits was found to pass together, so ${all} were undone.`;
    case "failed-beforehand":
      return irreversible.length > 0
        ? `${command} fails even with every edit undone that could be.`
        : `${command} already fails without the edits, so it cannot vouch for them. All were undone.`;
    case "interrupted":
      return `${command} was cancelled before it had passed, so ${all} were undone.`;
  }
}

export function waysBack({ undo, patch, notRemembered }: Edits, root: string): string[] {
  if (notRemembered) {
    return present([
      `/findings cannot remember these edits: ${notRemembered}`,
      undo && `To undo the kept edits: ${applyCommand(root, undo)}`,
      patch && `To have the undone edits back: ${applyCommand(root, patch)}`,
    ]);
  }
  const ways = present([
    undo && "/findings undo takes back the kept edits.",
    patch && "/findings redo brings back the undone ones.",
  ]);
  return ways.length > 0 ? [ways.join(" ")] : [];
}

const IRREVERSIBLE_REASONS: Record<IrreversibleEdit["reason"], string> = {
  "changed-by-user": "you changed the same lines meanwhile, so what you did stands",
  "too-large": "untracked, and too large for the snapshot",
  unwatched: "ignored, or part of another repository",
  "name-not-utf8": "its name is not UTF-8",
};

/** What became of each edited file, under headings. `shown` spells a path for the reader. */
export function editedFiles(edits: Edits, shown: (path: string) => string): Record<string, string[]> {
  const { kept, restored, deleted = [], irreversible = [], rescued = [] } = edits;
  const isDeleted = (path: string): boolean => deleted.includes(path);
  return {
    Restored: restored.filter((path) => !isDeleted(path)).map(shown),
    "Deleted, as the agent had created them": restored.filter(isDeleted).map(shown),
    Kept: kept.map((path) => (isDeleted(path) ? `the deletion of ${shown(path)}` : shown(path))),
    "Edited by the agent, and cannot be undone": irreversible.map(
      ({ path, reason, copy }) =>
        `${shown(path)} (${IRREVERSIBLE_REASONS[reason]})${copy ? `; its earlier text is in ${copy}` : ""}`,
    ),
    "Changed by something else meanwhile, and saved": rescued.map(({ path, copy }) => `${shown(path)} as ${copy}`),
  };
}
