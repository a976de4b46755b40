import { getLanguageFromPath, highlightCode } from "@earendil-works/pi-coding-agent";
import { oneLine } from "pi-workbench-core/host/text";
import { type Colours, fit, markdownLines, wrap } from "pi-workbench-core/ui";
import type { DrawDetails } from "pi-workbench-core/ui/navigator";
import { type Finding, SIGNS, shownLines } from "../findings/finding.ts";
import { proofMarkdown } from "../output/markdown.ts";
import { details, labels } from "../output/summary.ts";

const COLOURS = { context: "dim", added: "toolDiffAdded", removed: "toolDiffRemoved" } as const;
const SMALL_SCREEN_ROWS = 20;

/** What an expanded finding shows: its diff, its prose, each vote, and its proof. */
export function detailsOf(finding: Finding): DrawDetails {
  const paragraphs = details(finding, { everyVote: true }).map(([label, text]) => {
    const separator = text.trim().includes("\n") ? "\n" : " ";
    return `**${label}:**${separator}${text.trim()}`;
  });
  if (finding.proof) paragraphs.push(...proofMarkdown(finding.proof));
  return ({ width, rows, theme }) => [
    ...wrap(finding.title, width, theme).map((line) => theme.bold(line)),
    ...wrap({ text: labels(finding).join(", "), colour: "muted" }, width, theme),
    ...drawDiff(finding, rows < SMALL_SCREEN_ROWS ? 2 : 6, theme).map((line) => fit(line, width)),
    // Each apart, so that one's unclosed fence cannot swallow the next.
    ...paragraphs.flatMap((paragraph) => markdownLines(paragraph, width)),
  ];
}

function drawDiff(finding: Finding, radius: number, theme: Colours): string[] {
  const all = shownLines(finding);
  const centre = all.findIndex(({ line }) => line === finding.line);
  const rows = all.slice(Math.max(0, centre - radius), centre + radius + 1);
  const texts = rows.map(({ text }) => oneLine(text.replaceAll("\t", "  ")));
  const code = highlightCode(texts.join("\n"), getLanguageFromPath(finding.file));
  const columns = String(finding.line + radius).length;
  return rows.map(({ kind, line }, index) => {
    const mark = line === finding.line ? theme.fg("accent", "▶") : " ";
    const gutter = theme.fg(COLOURS[kind], `${String(line ?? "").padStart(columns)} ${SIGNS[kind]}`);
    const text = kind === "removed" ? theme.fg(COLOURS.removed, texts[index] ?? "") : code[index];
    return `${mark}${gutter} ${text}`;
  });
}
