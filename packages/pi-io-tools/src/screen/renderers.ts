import {
  type AgentToolResult,
  getLanguageFromPath,
  highlightCode,
  keyHint,
  renderDiff,
  type Theme,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { anchorFor, splitLines } from "pi-workbench-core/anchors/anchor";
import { oneLine, plainText } from "pi-workbench-core/host/text";
import { ANCHORED_LINE, FILE_HEADING } from "../text/marks.ts";

type Args = Record<string, unknown>;

/** The part of a tool's descriptor that says how to draw it. */
interface Drawing {
  name: string;
  title(args: Args): unknown[];
  collapsedLines: number;
}

const COLLAPSED_ERROR = 12;

export function renderersFor(tool: Drawing): Pick<ToolDefinition, "renderShell" | "renderCall" | "renderResult"> {
  return {
    // Pi's own `edit` draws its frame itself, and a replacement would inherit that.
    renderShell: "default",
    renderCall: (args, theme, { isPartial }) =>
      new Text(callLines(tool, (args ?? {}) as Args, theme, isPartial).join("\n"), 0, 0),
    renderResult: (result, { expanded, isPartial }, theme, { args, isError }) => {
      const collapsed = isError ? COLLAPSED_ERROR : isPartial ? 1 : tool.collapsedLines;
      const limit = expanded ? Number.POSITIVE_INFINITY : collapsed;
      const lines = resultLines(result, (args ?? {}) as Args, limit, isError, theme);
      return new Text(lines.length > 0 ? `\n${lines.join("\n")}` : "", 0, 0);
    },
  };
}

function callLines(tool: Drawing, args: Args, theme: Theme, isPending: boolean): string[] {
  const [subject = "", ...rest] = tool.title(args).map((part) => oneLine(stringOf(part), 160));
  const title = [
    theme.fg("toolTitle", theme.bold(tool.name)),
    theme.fg("accent", subject),
    theme.fg("muted", rest.filter(Boolean).join(" ")),
  ].join(" ");
  if (!isPending || !args.content) return [title];
  // While the model is still writing a file, show the end of what it has so far.
  const tail = plainText(stringOf(args.content).slice(-2000)).split("\n").slice(-tool.collapsedLines);
  return [title, "", ...highlight(tail, stringOf(args.path), theme)];
}

function resultLines(
  result: AgentToolResult<unknown>,
  args: Args,
  limit: number,
  isError: boolean,
  theme: Theme,
): string[] {
  const details = (result.details ?? {}) as { diff?: unknown; notes?: unknown; callRecord?: unknown };
  const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
  const hasDiff = typeof details.diff === "string" && !isError;
  // This result leaves the file to its call, which the screen no longer shows.
  const listed = details.callRecord === "shortened" ? withContent(text, stringOf(args.content)) : text;
  const all = (hasDiff ? stringOf(details.diff) : listed).split("\n");
  const path = stringOf(args.path);
  const visible = all.slice(0, limit).map(plainText);
  const lines = hasDiff ? renderDiff(visible.join("\n")).split("\n") : styleListing(visible, path, isError, theme);
  if (limit > 0 && visible.length < all.length) {
    lines.push(
      `${theme.fg("muted", `... (${all.length - visible.length} more lines,`)} ${keyHint("app.tools.expand", "to expand")}${theme.fg("muted", ")")}`,
    );
  }
  const notes = Array.isArray(details.notes) ? details.notes : [];
  return [...lines, ...notes.map((note) => theme.fg("warning", plainText(String(note))))];
}

function withContent(result: string, content: string): string {
  const rows = splitLines(content).map((text, index) => `${anchorFor(index + 1, text)}|${text}`);
  return [...result.split("\n").slice(0, -1), "", ...rows].join("\n");
}

// Consecutive source lines are highlighted together, so that comments and strings can span them.
function styleListing(lines: string[], firstPath: string, isError: boolean, theme: Theme): string[] {
  const rows = lines.map((line) => ANCHORED_LINE.exec(line));
  const width = rows.reduce((widest, row) => Math.max(widest, row?.[1]?.length ?? 0), 0);
  const styled: string[] = [];
  let path = firstPath;
  while (styled.length < lines.length) {
    const start = styled.length;
    const line = lines[start] ?? "";
    if (line.startsWith(FILE_HEADING)) {
      path = line.slice(FILE_HEADING.length);
      styled.push(theme.fg("accent", path));
    } else if (!rows[start]) {
      styled.push(
        theme.fg(
          isError ? "error" : line.startsWith("[") ? "warning" : line.startsWith("--") ? "dim" : "toolOutput",
          line,
        ),
      );
    } else {
      const end = rows.indexOf(null, start);
      const run = rows.slice(start, end < 0 ? undefined : end);
      const code = highlight(
        run.map((row) => row?.[2] ?? ""),
        path,
        theme,
      );
      for (const [index, row] of run.entries())
        styled.push(`${theme.fg("dim", (row?.[1] ?? "").padStart(width))} ${code[index] ?? ""}`);
    }
  }
  return styled;
}

function highlight(lines: string[], path: string, theme: Theme): string[] {
  const spaced = lines.map((line) => line.replaceAll("\t", "   "));
  const language = getLanguageFromPath(path);
  return language ? highlightCode(spaced.join("\n"), language) : spaced.map((line) => theme.fg("toolOutput", line));
}

function stringOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
