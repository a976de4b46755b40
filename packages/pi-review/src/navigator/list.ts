import { join } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import type { FindingList, Item } from "pi-workbench-core/ui/navigator";
import { type Finding, isStanding } from "../findings/finding.ts";
import type { ReviewReport } from "../findings/report.ts";
import { SEVERITIES } from "../findings/schemas.ts";
import {
  coverageSentence,
  GROUPS,
  groupOf,
  labels,
  listHeadline,
  noneIsVerified,
  pastCeilingSentence,
  present,
  stateOf,
} from "../output/summary.ts";
import { detailsOf } from "./details.ts";
import { type Exit, hintsFor, keysFor } from "./keys.ts";

/** A report as core's navigator shows it. */
export function listOf(report: ReviewReport, cwd: string, offersAnotherPass = false): FindingList<Finding, Exit> {
  const { source, createdAt, findings } = report;
  return {
    title: source?.branch ? `Findings on ${source.branch}` : "Findings",
    headline: listHeadline(report),
    warnings: present([...report.problems, pastCeilingSentence(report)]),
    statements: present([coverageSentence(report), report.memory]),
    footnote: `Reviewed at ${createdAt.slice(0, 16).replace("T", " ")} UTC. /findings --help lists the same actions as commands.`,
    items: itemsOf(report, cwd),
    asides: {
      adjective: "closed",
      plural: "dismissed, resolved and refuted findings",
      shownAtFirst: !findings.some(isStanding),
    },
    severityRank: (severity) => (SEVERITIES as readonly string[]).indexOf(severity),
    commands: keysFor(offersAnotherPass),
    hints: hintsFor(offersAnotherPass),
    details: detailsOf,
  };
}

export function itemsOf(report: ReviewReport, cwd: string): Item<Finding>[] {
  const { findings, root } = report;
  const known = noneIsVerified(report) ? ["unverified"] : [];
  const items = findings.map((finding) => itemOf(finding, displayPath(cwd, join(root, finding.file)), known));
  const order: readonly string[] = GROUPS;
  return items.sort((a, b) => order.indexOf(a.group) - order.indexOf(b.group));
}

function itemOf(finding: Finding, path: string, known: string[]): Item<Finding> {
  const { id, title, severity, line, scenario, evidence, fix } = finding;
  const group = groupOf(finding);
  const state = stateOf(finding, [...known, group.toLowerCase()]);
  return {
    key: id,
    value: finding,
    group,
    isFinding: isStanding(finding),
    severity,
    place: `${path}:${line}`,
    subject: `${id} ${state && `[${state}] `}${title}`,
    note: "",
    searchText: [id, `${path}:${line}`, title, ...labels(finding), scenario, evidence, fix].join(" ").toLowerCase(),
  };
}
