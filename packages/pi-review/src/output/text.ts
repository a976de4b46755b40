import { join } from "node:path";
import { countOf, displayPath, oneLine } from "pi-workbench-core/host";
import { citedText, type Finding, standing } from "../findings/finding.ts";
import type { Edits, Published, ReviewReport } from "../findings/report.ts";
import { applyCommand } from "../store/files.ts";
import { coverageSentence, details, editedFiles, editsSentence, headline, labels, present } from "./summary.ts";

const MAX_LISTED = 20;
const MAX_MODEL_CHARACTERS = 12_000;
const FAILURE_LINES = 15;

/** The whole report, for a person. */
export function reportText(published: Published, cwd: string): string {
  const { report } = published;
  return layOut(
    published,
    standing(report).map((finding) => findingText(finding, report.root, cwd)),
    cwd,
  );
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

/** One finding, with a path and an anchor that `edit` accepts from `cwd`. */
export function findingText(finding: Finding, root: string, cwd: string): string {
  const { id, title, file, line, anchor, deleted } = finding;
  const path = oneLine(displayPath(cwd, join(root, file)));
  const code = oneLine(citedText(finding));
  const place = anchor
    ? `${path} ${anchor}|${code}`
    : `${path}:${line} (${deleted ? "deleted" : "as reviewed"}) ${code.trim()}`;
  const prose = details(finding).map(([label, text]) => `${label}: ${text.trim().replaceAll("\n", "\n     ")}`);
  return [`${id} ${oneLine(title)} [${labels(finding).join(", ")}]`, place, ...prose].join("\n   ");
}

// The terminal folds long output, so what the reader must not miss comes before the findings.
function layOut({ report, path, pagePath }: Published, findings: string[], cwd: string): string {
  const shownPath = (file: string): string => oneLine(displayPath(cwd, join(report.root, file)));
  const refuted = report.findings.filter(({ verdict }) => verdict === "refuted");
  const blocks = [
    present([headline(report), coverageSentence(report), `Report: ${path}`, pagePath && `Page: ${pagePath}`]),
    list("Incomplete, so there may be more to find:", report.problems),
    report.edits ? editsLines(report.edits, report.root, shownPath) : [],
    ...findings.map((text) => [text]),
    staticLines(report, shownPath),
    list(
      "Refuted by the verifiers:",
      refuted.map(({ id, title, file, line }) => `${id} ${title} (${shownPath(file)}:${line})`),
    ),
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
  const { patch, undo, failure } = edits;
  const output = failure?.output ? failure.output.split("\n").filter(Boolean).slice(-FAILURE_LINES) : [];
  return present([
    editsSentence(edits),
    ...Object.entries(editedFiles(edits, shownPath)).flatMap(([heading, files]) => list(`${heading}:`, files)),
    undo && `To undo the kept edits: ${applyCommand(root, undo)}`,
    patch && `To have the undone edits back: ${applyCommand(root, patch)}`,
    ...list("The failing run ended:", output),
  ]);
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
