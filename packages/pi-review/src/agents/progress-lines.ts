import type { Usage } from "@earendil-works/pi-ai";
import { type AgentResult, addUsage, NO_USAGE } from "pi-workbench-core/agents";
import { countOf, oneLine } from "pi-workbench-core/host/text";
import type { Line } from "pi-workbench-core/ui";
import { costOf, costText } from "../findings/report.ts";
import type { FindingNews } from "./agents.ts";

export interface Member {
  label: string;
  state: "waiting" | "running" | AgentResult["status"];
  detail: string;
  usage: Usage;
}

const MARKS = { waiting: "·", running: "▸", done: "✓", failed: "✗", cancelled: "✗" };
const COLOURS = { waiting: "muted", running: "text", done: "muted", failed: "error", cancelled: "error" } as const;
const NEWS_COLOURS = {
  found: "text",
  reproduced: "error",
  confirmed: "error",
  plausible: "warning",
  unverified: "warning",
  refuted: "dim",
} as const;
// With the headline and the count of the rest, as many as a screen of 24 rows shows.
const MAX_ROWS = 11;
const MAX_FINDING_ROWS = 7;

/** A headline, a line for each agent that matters most, and then the latest findings. */
export function progressLines(members: Member[], findings: Map<string, FindingNews>): Line[] {
  const among = (...states: Member["state"][]): Member[] => members.filter(({ state }) => states.includes(state));
  const failed = among("failed");
  const usage = members.map((member) => member.usage).reduce(addUsage, NO_USAGE);
  const facts = [`${among("done", "failed").length} of ${countOf(members.length, "agent")} finished`];
  if (failed.length > 0) facts.push(`${failed.length} failed`);
  if (findings.size > 0) facts.push(countOf(findings.size, "finding"));
  if (usage.totalTokens > 0) facts.push(costText(costOf(usage)));
  const lines: Line[] = [facts.join(", ")];

  const latest = [...findings].slice(-MAX_FINDING_ROWS);
  const byInterest = [...among("running"), ...failed, ...among("waiting"), ...among("done").reverse()];
  const shown = new Set(byInterest.slice(0, MAX_ROWS - latest.length));
  for (const { label, state, detail } of members.filter((member) => shown.has(member))) {
    lines.push({ text: oneLine(`${MARKS[state]} ${label}: ${detail}`, 160), colour: COLOURS[state] });
  }
  if (members.length > shown.size) lines.push(`  and ${members.length - shown.size} more`);
  for (const [title, news] of latest)
    lines.push({ text: oneLine(`● ${news}: ${title}`, 160), colour: NEWS_COLOURS[news] });
  return lines;
}
