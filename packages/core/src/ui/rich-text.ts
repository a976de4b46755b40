import { getMarkdownTheme, renderDiff } from "@earendil-works/pi-coding-agent";
import { Markdown, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { plainText } from "../host/text.ts";

const HUNK_HEADER = /^@@ -(\d+)\S* \+(\d+)/;

/** Outside Markdown as Pi draws it, safe for a terminal. */
export function markdownLines(text: string, width: number): string[] {
  const markdown = new Markdown(plainText(text), 0, 0, getMarkdownTheme());
  return [...markdown.render(Math.max(2, width))];
}

/** The hunks of a unified diff as Pi draws an edit, with line numbers and the changed words marked. */
export function diffLines(hunks: string, width: number): string[] {
  const drawn = renderDiff(numbered(plainText(hunks)));
  return drawn.split("\n").flatMap((line) => wrapTextWithAnsi(line, Math.max(2, width)));
}

/** Pi's form of a diff: a sign, a line number and the text. */
function numbered(hunks: string): string {
  const drawn = hunks.split(/\n(?=@@ )/).map(numberedHunk);
  return drawn.filter(Boolean).join("\n   …\n");
}

function numberedHunk(hunk: string): string {
  const header = HUNK_HEADER.exec(hunk);
  let before = Number(header?.[1] ?? 1);
  let after = Number(header?.[2] ?? 1);
  const rows: string[] = [];
  for (const line of hunk.split("\n").filter((each) => /^[-+ ]/.test(each))) {
    const sign = line.charAt(0);
    rows.push(`${sign}${String(sign === "-" ? before : after).padStart(3)} ${line.slice(1)}`);
    if (sign !== "+") before++;
    if (sign !== "-") after++;
  }
  return rows.join("\n");
}
