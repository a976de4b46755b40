export interface DiffLine {
  kind: "header" | "context" | "added" | "removed";
  /** The line's number in the new file. For a removed line, that of the line which now follows the gap. */
  line: number;
  oldLine: number;
  text: string;
}

const KINDS: Record<string, DiffLine["kind"]> = { " ": "context", "+": "added", "-": "removed" };

/** Numbers the lines of a file's unified hunks. */
export function diffLines(hunks: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let line = 0;
  let oldLine = 0;
  for (const raw of hunks.split(/\r?\n/)) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)(,0)?/.exec(raw);
    const kind = KINDS[raw.charAt(0)];
    if (header) {
      oldLine = Number(header[1]);
      // A hunk with no new lines is numbered by the line before it.
      line = Number(header[2]) + (header[3] ? 1 : 0);
      lines.push({ kind: "header", line, oldLine, text: raw });
    } else if (kind) {
      lines.push({ kind, line, oldLine, text: raw.slice(1) });
      if (kind !== "removed") line++;
      if (kind !== "added") oldLine++;
    }
  }
  return lines;
}

/** The lines that a change answers for: those that it wrote, and those on each side of a gap that it left. */
export function touchedLines(hunks: string): Set<number> {
  const lines = diffLines(hunks);
  const touched = new Set<number>();
  for (const [index, { kind, line }] of lines.entries()) {
    if (kind === "added") touched.add(line);
    const next = lines[index + 1]?.kind;
    if (kind === "removed" && next !== "removed" && next !== "added") touched.add(line - 1).add(line);
  }
  return touched;
}
