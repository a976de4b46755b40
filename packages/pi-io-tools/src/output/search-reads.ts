import { resolve } from "node:path";

type SearchRead = { file: string; startLine: number; endLine: number };

/** The runs of lines that a result showed. pi-lens refuses an edit of lines that no `details.searchReads` has named. */
export function searchReadsOf(lines: readonly { path: string; line: number }[], cwd: string): SearchRead[] {
  const reads: SearchRead[] = [];
  let previousPath: string | undefined;
  for (const { path, line } of lines) {
    const run = reads.at(-1);
    if (path === previousPath && run?.endLine === line - 1) run.endLine = line;
    else reads.push({ file: resolve(cwd, path), startLine: line, endLine: line });
    previousPath = path;
  }
  return reads;
}
