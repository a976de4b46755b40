// The sentences that the terminal, the page and the pull request share.
import { countOf } from "pi-workbench-core/host/text";
import { blocks, type Finding, standing } from "../findings/finding.ts";
import type { Edits, IrreversibleEdit, ReviewReport } from "../findings/report.ts";

export function headline(report: ReviewReport): string {
  const findings = standing(report);
  const count = (label: string, test: (finding: Finding) => boolean): string[] => {
    const matching = findings.filter(test).length;
    return matching > 0 ? [`${matching} ${label}`] : [];
  };
  const isSimplify = report.level === "simplify";
  const noun = isSimplify ? "clean-up" : "finding";
  const counts = [
    findings.length > 0
      ? countOf(findings.length, noun)
      : `no ${noun}s${report.edits?.result === "unchanged" || !report.edits ? "" : " reported"}`,
    ...count("blocking", blocks),
    ...(["fixed", "reverted", "skipped"] as const).flatMap((name) => count(name, ({ outcome }) => outcome === name)),
  ];
  const statics = report.staticEvidence?.findings.length ?? 0;
  const subject = isSimplify ? "Simplify" : "Review";
  const { files, skipped } = report.coverage;
  const asides = present([
    statics > 0 && countOf(statics, "static finding"),
    skipped.length > 0 && `${countOf(skipped.length, "file")} skipped`,
    files.length === 0 && findings.length === 0 && "no file was named as examined",
  ]);
  const tail = [counts.join(", "), ...asides].join("; ");
  if (report.status === "incomplete") return `${subject} incomplete: ${tail} so far`;
  const isClean = report.status === "clean" && !isSimplify && statics === 0 && files.length > 0;
  return `${subject}${isClean ? " clean" : ""}: ${tail}`;
}

export function labels(finding: Finding): string[] {
  const { severity, preExisting, verdict, outcome } = finding;
  return present([
    severity,
    blocks(finding) && "blocking",
    preExisting && "pre-existing",
    verdict,
    outcome !== "open" && outcome,
  ]);
}

export function present(texts: (string | false | undefined)[]): string[] {
  return texts.filter((text) => typeof text === "string");
}

/** A finding's prose, in reading order. */
export function details(finding: Finding): [string, string][] {
  const { duplicates = [], votes = [], verdict, note } = finding;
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
  for (const vote of doubts) rows.push([`Verifier (${vote.verdict})`, vote.reason]);
  if (note) rows.push(["Outcome", note]);
  return rows;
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
    `${cost.tokens.toLocaleString("en")} tokens`,
    // Pi knows no price for some models.
    cost.dollars > 0 && `$${cost.dollars.toFixed(4)}`,
  ]);
  return `Scope: ${scope}. ${facts.join(", ")}.${warning ? ` ${warning}` : ""}`;
}

export function editsSentence({ result, command, failure, runs, irreversible = [] }: Edits): string {
  const all = irreversible.length > 0 ? "all that could be" : "all the edits";
  switch (result) {
    case "unchanged":
      return "No file was changed, as far as git can see.";
    case "unchecked":
      return `The edits were kept, but nothing verified them: ${failure?.summary ?? "package.json has no check, test, lint or typecheck script"}.`;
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
    Kept: kept.map((path) => (isDeleted(path) ? `the deletion of ${shown(path)}` : shown(path))),
    Restored: restored.filter((path) => !isDeleted(path)).map(shown),
    "Deleted, as the agent had created them": restored.filter(isDeleted).map(shown),
    "Edited by the agent, and cannot be undone": irreversible.map(
      ({ path, reason, copy }) =>
        `${shown(path)} (${IRREVERSIBLE_REASONS[reason]})${copy ? `; its earlier text is in ${copy}` : ""}`,
    ),
    "Changed by something else meanwhile, and saved": rescued.map(({ path, copy }) => `${shown(path)} as ${copy}`),
  };
}
