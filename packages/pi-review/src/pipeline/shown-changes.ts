import { excerptLine, type ShownLine, type Unnumbered } from "../findings/finding.ts";
import { type DiffLine, diffLines } from "../scope/hunks.ts";
import type { ReviewScope } from "../scope/scope.ts";

const RADIUS = 6;

/** Gives each finding the part of the diff around its line, where the diff shows that line. */
export function withShownChanges(findings: Unnumbered[], { files }: ReviewScope): Unnumbered[] {
  const cited = new Set(findings.map(({ file }) => file));
  const diffs = new Map(files.filter(({ path }) => cited.has(path)).map(({ path, hunks }) => [path, diffLines(hunks)]));
  return findings.map((finding) => {
    if (finding.history === "resolved" && !finding.votes) return finding;
    return { ...finding, diff: around(diffs.get(finding.file) ?? [], finding) };
  });
}

function around(rows: DiffLine[], { line, deleted }: Unnumbered): ShownLine[] | undefined {
  const numberOf = (row: DiffLine): number | undefined => {
    if (row.kind === "header") return undefined;
    if (deleted) return row.oldLine;
    return row.kind === "removed" ? undefined : row.line;
  };
  const centre = rows.findIndex((row) => numberOf(row) === line);
  if (centre < 0) return undefined;
  const hunkStart = rows.findLastIndex(({ kind }, index) => index < centre && kind === "header") + 1;
  const shown: ShownLine[] = [];
  for (const row of rows.slice(Math.max(hunkStart, centre - RADIUS), centre + RADIUS + 1)) {
    if (row.kind === "header") break;
    shown.push({ kind: row.kind, line: numberOf(row), text: excerptLine(row.text) });
  }
  return shown;
}
