import { join } from "node:path";
import { countOf, displayPath, oneLine } from "pi-workbench-core/host";
import { citedText, type Finding, isStanding, type ShownLine, SIGNS, standing } from "../findings/finding.ts";
import { failureOf, type Proof } from "../findings/proof.ts";
import type { Edits, Published, ReviewReport } from "../findings/report.ts";
import { findingLines } from "./brief.ts";
import { editedFiles, editsSentence, waysBack } from "./edits.ts";
import { coverageSentence, details, groupOf, headline, labels, pastCeilingSentence, present } from "./summary.ts";

const MAX_LISTED = 20;
const MAX_MODEL_CHARACTERS = 12_000;
const FAILURE_LINES = 15;
const PROOF_LINES = 40;
const CLOSED_HEADINGS: Record<string, string> = { Refuted: "Refuted by the verifiers:" };

/** The whole report, for a person. */
export function reportText(published: Published, cwd: string): string {
  const { report } = published;
  const findings = standing(report);
  const index = findings.length > 1 ? [indexText(report, findings, cwd)] : [];
  return layOut(published, [...index, ...findings.map((finding) => findingText(finding, report.root, cwd))], cwd);
}

export function indexText(report: ReviewReport, findings: Finding[], cwd: string): string {
  return findingLines(report, findings, cwd)
    .map(({ text }) => text)
    .join("\n");
}

/** The report with as many findings as are worth their place in the model's context. */
export function reportForModel(published: Published, cwd: string): string {
  const { report, path } = published;
  const all = standing(report).map((finding) => findingText(finding, report.root, cwd));
  let size = 0;
  const shown = all.filter(({ length }) => {
    size += length;
    return size <= MAX_MODEL_CHARACTERS;
  });
  const omitted = all.length - shown.length;
  const rest = omitted > 0 ? [`${countOf(omitted, "more finding")}: read ${JSON.stringify({ path })}`] : [];
  return layOut(published, [...shown, ...rest], cwd);
}

/** One finding, with a path and an anchor that `edit` accepts from `cwd`. A whole one has its diff and every vote. */
export function findingText(finding: Finding, root: string, cwd: string, { isWhole = false } = {}): string {
  const { id, title, file, line, anchor, deleted } = finding;
  const path = oneLine(displayPath(cwd, join(root, file)));
  const code = oneLine(citedText(finding));
  const place = anchor
    ? `${path} ${anchor}|${code}`
    : `${path}:${line} (${deleted ? "deleted" : "as reviewed"}) ${code.trim()}`;
  const rows = [...details(finding, { everyVote: isWhole }), ...proofRows(finding.proof, isWhole)];
  if (isWhole && finding.diff) rows.unshift(["Diff", [path, ...finding.diff.map(signedLine)].join("\n")]);
  const prose = rows.map(([label, text]) => `${label}: ${text.trim().replaceAll("\n", "\n     ")}`);
  return [`${id} ${oneLine(title)} [${labels(finding).join(", ")}]`, place, ...prose].join("\n   ");
}

function signedLine({ kind, line, text }: ShownLine): string {
  return `${String(line ?? "").padStart(4)} ${SIGNS[kind]}${text}`;
}

function proofRows(proof: Proof | undefined, isWhole: boolean): [string, string][] {
  if (!proof?.test || (proof.status !== "reproduced" && !isWhole)) return [];
  const { files, command } = proof.test;
  const tests = files.map(({ path, content }): [string, string] => ["Test", `${path}\n${content}`]);
  return [...tests, ["Run on the change", [command, ...endOf(failureOf(proof), PROOF_LINES)].join("\n")]];
}

function endOf(output: string, lines: number): string[] {
  const all = output.split("\n").filter((line) => line.trim());
  return all.length > lines ? [`… ${all.length - lines} earlier lines are in the report`, ...all.slice(-lines)] : all;
}

// What the reader must not miss comes before the findings.
function layOut({ report, path, pagePath, sarifPath }: Published, findings: string[], cwd: string): string {
  const shownPath = (file: string): string => oneLine(displayPath(cwd, join(report.root, file)));
  const closed = Map.groupBy(
    report.findings.filter((finding) => !isStanding(finding)),
    groupOf,
  );
  const named = ({ id, title, file, line, dismissed }: Finding): string =>
    `${id} ${title} (${shownPath(file)}:${line})${dismissed?.reason ? `: ${dismissed.reason}` : ""}`;
  const blocks = [
    present([
      headline(report),
      ...(report.edits ? editsLines(report.edits, report.root, shownPath) : []),
      coverageSentence(report),
      report.memory,
      pastCeilingSentence(report),
      `Report: ${path}`,
      pagePath && `Page: ${pagePath}`,
      sarifPath && `SARIF: ${sarifPath}`,
    ]),
    list("Incomplete, so there may be more to find:", report.problems),
    ...findings.map((text) => [text]),
    staticLines(report, shownPath),
    ...[...closed].map(([group, members]) => list(CLOSED_HEADINGS[group] ?? `${group}:`, members.map(named))),
    list(
      "Skipped:",
      report.coverage.skipped.map((file) => `${shownPath(file.path)} (${file.reason})`),
    ),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function editsLines(edits: Edits, root: string, shownPath: (file: string) => string): string[] {
  return [
    editsSentence(edits),
    ...Object.entries(editedFiles(edits, shownPath)).flatMap(([heading, files]) => list(`${heading}:`, files)),
    ...waysBack(edits, root),
    ...list("The failing run ended:", endOf(edits.failure?.output ?? "", FAILURE_LINES)),
  ];
}

function staticLines({ staticEvidence }: ReviewReport, shownPath: (file: string) => string): string[] {
  if (!staticEvidence) return [];
  const { source, findings, degraded } = staticEvidence;
  const items = findings.map(({ kind, message, file, line, anchor }) => {
    const place = anchor ? ` ${anchor}` : line ? `:${line}` : "";
    return `${shownPath(file)}${place} ${kind}: ${message}`;
  });
  return list(`Static evidence from ${source}, which no reviewer has judged:`, [...degraded, ...items]);
}

function list(heading: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const rest = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more, in the report`] : [];
  return [heading, ...[...items.slice(0, MAX_LISTED), ...rest].map((item) => `   ${oneLine(item, 500)}`)];
}
