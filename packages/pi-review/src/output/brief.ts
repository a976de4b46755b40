// The result at a glance: a headline, and one line for each finding.
import { join } from "node:path";
import { visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { countOf, displayPath, oneLine } from "pi-workbench-core/host";
import { fit, keepEnd, type Line } from "pi-workbench-core/ui";
import { blocks, type Finding, standing } from "../findings/finding.ts";
import { isUnverified, type Published, type ReviewReport } from "../findings/report.ts";
import { editsSentence, waysBack } from "./edits.ts";
import { listHeadline, noneIsVerified, pastCeilingSentence, present, stateOf } from "./summary.ts";

const MIN_FINDING_ROWS = 3;
const MAX_PLACE_COLUMNS = 24;
const MAX_SENTENCE_CHARACTERS = 300;
const MAX_NAMED_FILES = 4;

interface Room {
  rows: number;
  columns: number;
}

/** At most `rows` lines, unless what must be said of edits and failures leaves the findings too few. */
export function briefLines({ report, pagePath, sarifPath }: Published, cwd: string, { rows, columns }: Room): Line[] {
  const muted = (text: string): Line => ({ text, colour: "muted" });
  const isTroubled = report.status === "incomplete" || report.findings.some(blocks) || isUnverified(report);
  const top: Line = { text: listHeadline(report), colour: isTroubled ? "warning" : "accent" };
  const notes = present([report.memory, pagePath && `Page: ${pagePath}`, sarifPath && `SARIF: ${sarifPath}`]);
  // A finding's line is cut at the screen's edge. These are not, since a warning or a path may end them.
  const above = [top, ...alerts(report, cwd)].flatMap((line) => wrapped(line, columns));
  const below = notes.flatMap((note) => wrapped(muted(note), columns));
  const findings = standing(report);
  const room = Math.max(MIN_FINDING_ROWS, rows - above.length - below.length - 1);
  const lines = findingLines(report, findings.slice(0, room), cwd, MAX_PLACE_COLUMNS);
  const more = findings.length > room ? `${findings.length - room} more. ` : "";
  const opens = report.level !== "simplify" && report.findings.length > 0 ? "/findings opens them. " : "";
  return [...above, ...lines, ...below, muted(`${more}${opens}Expand tool output for the whole report.`)];
}

function wrapped(line: Line, columns: number): Line[] {
  const text = oneLine(typeof line === "string" ? line : line.text, MAX_SENTENCE_CHARACTERS);
  return wrapTextWithAnsi(text, columns).map((part) => (typeof line === "string" ? part : { ...line, text: part }));
}

/** A place wider than `maxPlaceColumns` loses its start. */
export function findingLines(
  report: ReviewReport,
  findings: Finding[],
  cwd: string,
  maxPlaceColumns = 200,
): Exclude<Line, string>[] {
  const known = noneIsVerified(report) ? ["unverified"] : [];
  const places = findings.map(({ file, line }) =>
    keepEnd(oneLine(`${displayPath(cwd, join(report.root, file))}:${line}`), maxPlaceColumns),
  );
  const widest = (texts: string[]): number => Math.max(0, ...texts.map(visibleWidth));
  const idColumns = widest(findings.map(({ id }) => id));
  const severityColumns = widest(findings.map(({ severity }) => severity));
  const placeColumns = widest(places);
  return findings.map((finding, index) => {
    const { id, severity, title } = finding;
    const state = stateOf(finding, known);
    const start = [
      fit(id, idColumns),
      blocks(finding) ? "!" : " ",
      fit(severity, severityColumns),
      fit(places[index] ?? "", placeColumns),
    ];
    return { text: oneLine(`${start.join(" ")}  ${state && `[${state}] `}${title}`, 500), colour: colourOf(finding) };
  });
}

function colourOf({ severity, outcome }: Finding): "success" | "error" | "warning" | "text" {
  if (outcome === "fixed") return "success";
  if (severity === "critical" || severity === "high") return "error";
  return severity === "medium" ? "warning" : "text";
}

function alerts(report: ReviewReport, cwd: string): Line[] {
  const { edits, problems, root } = report;
  const warning = (text: string): Line => ({ text, colour: "warning" });
  const named = (paths: string[]): string => {
    const names = paths.slice(0, MAX_NAMED_FILES).map((path) => displayPath(cwd, join(root, path)));
    return names.join(", ") + (paths.length > names.length ? ` and ${paths.length - names.length} more` : "");
  };
  const lines: Line[] = [];
  if (edits) {
    const stuck = (edits.irreversible ?? []).map(({ path }) => path);
    const copies = edits.rescued ?? [];
    if (edits.restored.length > 0) lines.push(warning(`Undone: ${named(edits.restored)}`));
    lines.push(editsSentence(edits));
    if (edits.kept.length > 0) lines.push(`Kept: ${named(edits.kept)}`);
    if (stuck.length > 0) lines.push(warning(`Edited, and cannot be undone: ${named(stuck)}`));
    lines.push(
      ...copies.map(({ path, copy }) => warning(`${named([path])} changed meanwhile, and is saved as ${copy}`)),
    );
    lines.push(...waysBack(edits, root));
  }
  lines.push(...problems.slice(0, 2).map(warning));
  if (problems.length > 2) lines.push(warning(`and ${countOf(problems.length - 2, "more problem")}`));
  return [...lines, ...present([pastCeilingSentence(report)]).map(warning)];
}
