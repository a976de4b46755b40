// How a call of `subagent` looks in the terminal.
import {
  type AgentToolResult,
  getMarkdownTheme,
  type Theme,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { type Component, Markdown, Text, truncateToWidth } from "@earendil-works/pi-tui";
import { countOf, oneLine, plainText, textOf } from "pi-workbench-core/host/text";
import type { Line } from "pi-workbench-core/ui";

/** What a finished call keeps of each agent. The first release kept no `gist`. */
export interface AgentDetails {
  status: string;
  turns: number;
  usage: { totalTokens: number; cost: { total: number } };
  /** The start of its answer, or why it failed. */
  gist?: string;
}

interface Details {
  agents?: AgentDetails[];
  progress?: Line[];
}

export type Renderers = Pick<ToolDefinition, "renderCall" | "renderResult">;

const MAX_ROWS = 8;

export const SUBAGENT_RENDERERS: Renderers = {
  renderCall: (input, theme, { expanded }) => drawCall((input ?? {}) as Record<string, unknown>, expanded, theme),
  renderResult: (result, { expanded }, theme) => drawResult(result, expanded, theme),
};

function drawCall(input: Record<string, unknown>, isExpanded: boolean, theme: Theme): Component {
  // The arguments may still be arriving.
  const prompts = Array.isArray(input.prompts) ? input.prompts.map(String) : [];
  const facts = [input.mode, countOf(prompts.length, "prompt"), input.model].filter(Boolean).join(" · ");
  const title = `${theme.fg("toolTitle", theme.bold("subagent"))} ${theme.fg("accent", oneLine(facts))}`;
  const lines = prompts.map((prompt, index) => `${index + 1}. ${isExpanded ? plainText(prompt) : gistOf(prompt)}`);
  const shown = (isExpanded ? lines : folded(lines)).map((line) => theme.fg("muted", line));
  return isExpanded ? new Text([title, ...shown].join("\n"), 0, 0) : cutLines([title, ...shown]);
}

function drawResult(result: AgentToolResult<unknown>, isExpanded: boolean, theme: Theme): Component {
  const { agents, progress } = (result.details ?? {}) as Details;
  const text = plainText(textOf(result.content));
  if (progress)
    return cutLines(progress.map((line) => (typeof line === "string" ? line : theme.fg(line.colour, line.text))));
  if (isExpanded) return new Markdown(text, 0, 0, getMarkdownTheme());
  if (!agents) return new Text(folded(text.split("\n").filter(Boolean)).join("\n"), 0, 0);

  const rows = agents.map(({ status, turns, usage, gist = "" }, index) => {
    const mark = status === "done" ? theme.fg("success", "✓") : theme.fg("error", "✗");
    const cost = `${countOf(turns, "turn")}, ${usage.totalTokens.toLocaleString("en")} tokens`;
    return `${mark} ${index + 1}. ${theme.fg("muted", `(${cost})`)} ${oneLine(gist)}`;
  });
  const dollars = agents.reduce((sum, { usage }) => sum + usage.cost.total, 0);
  const headline = `${text.split("\n", 1)[0]}${dollars > 0 ? ` $${dollars.toFixed(4)}.` : ""}`;
  return cutLines([`${headline} ${theme.fg("muted", "Expand for their answers.")}`, ...folded(rows)]);
}

/** The start of a text, on one line. */
export function gistOf(text: string): string {
  return oneLine(text.slice(0, 1000).replace(/\s+/g, " ").trim(), 200);
}

function folded(lines: string[]): string[] {
  return lines.length > MAX_ROWS ? [...lines.slice(0, MAX_ROWS), `… and ${lines.length - MAX_ROWS} more`] : lines;
}

function cutLines(lines: string[]): Component {
  return { render: (width) => lines.map((line) => truncateToWidth(line, width, "…")), invalidate: () => {} };
}
