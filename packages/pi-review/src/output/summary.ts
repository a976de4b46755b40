// The sentences that the terminal, the page and the pull request share.
import { countOf } from "pi-workbench-core/host/text";
import { blocks, type Edits, type Finding, type Report, standing } from "../report/report.ts";

export function headline(report: Report): string {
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
  const tail = `${counts.join(", ")}${statics > 0 ? `; ${countOf(statics, "static finding")}` : ""}`;
  if (report.status === "incomplete") return `${subject} incomplete: ${tail} so far`;
  return report.status === "clean" && !isSimplify && statics === 0
    ? "Review clean: no findings"
    : `${subject}: ${tail}`;
}

export function labels(finding: Finding): string[] {
  const { severity, preExisting, verdict, outcome } = finding;
  return [
    severity,
    ...(blocks(finding) ? ["blocking"] : []),
    ...(preExisting ? ["pre-existing"] : []),
    verdict,
    ...(outcome === "open" ? [] : [outcome]),
  ];
}

/** A finding's prose, in reading order. */
export function details({
  scenario,
  evidence,
  expected,
  fix,
  acceptance,
  duplicates = [],
  votes = [],
  verdict,
  note,
}: Finding): [string, string][] {
  // Agreement needs no explaining; a doubt or a failure does.
  const doubts = verdict === "confirmed" ? [] : votes.filter((vote) => vote.verdict !== "confirmed");
  return [
    ["Scenario", scenario],
    ["Evidence", evidence],
    ["Expected", expected],
    ["Fix", fix],
    ...acceptance.map((criterion): [string, string] => ["Accept when", criterion]),
    ...duplicates.map((title): [string, string] => ["Also reported as", title]),
    ...doubts.map((vote): [string, string] => [`Verifier (${vote.verdict})`, vote.reason]),
    ...(note ? [["Outcome", note] as [string, string]] : []),
  ];
}

export function coverageSentence({ level, scope, coverage, cost }: Report): string {
  const { files, finders, skipped } = coverage;
  const finished = finders.filter(({ status }) => status === "done").length;
  const facts = [
    ...(files.length > 0 ? [countOf(files.length, "file")] : []),
    ...(skipped.length > 0 ? [`${skipped.length} skipped`] : []),
    ...(level === "simplify" ? [] : [`${level} effort`]),
    ...(finders.length > 0 ? [`${finished} of ${countOf(finders.length, "finder")} finished`] : []),
    ...(cost.agents ? [countOf(cost.agents, "agent")] : []),
    `${cost.tokens.toLocaleString("en")} tokens`,
    // Pi knows no price for some models.
    ...(cost.dollars > 0 ? [`$${cost.dollars.toFixed(4)}`] : []),
  ];
  return `Scope: ${scope}. ${facts.join(", ")}.`;
}

export function editsSentence({ result, command, failure, runs }: Edits): string {
  switch (result) {
    case "unchanged":
      return "No file was changed.";
    case "unchecked":
      return `The edits were kept, but nothing verified them: ${failure?.summary ?? "package.json has no check, test, lint or typecheck script"}.`;
    case "passed":
      return `The edits were kept: ${command} passed.`;
    case "partly-restored":
      return `${failure?.summary}, so the files to blame were restored. The rest pass together (${countOf(runs, "run")}).`;
    case "restored":
      return `${failure?.summary}, and no set of the edits was found to pass together, so all were undone.`;
    case "failed-beforehand":
      return `${command} already failed before the edits, so it cannot vouch for them. All were undone.`;
    case "interrupted":
      return `${command} was cancelled before it had passed, so all the edits were undone.`;
  }
}
