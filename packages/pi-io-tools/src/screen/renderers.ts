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
import { oneLine, plainText } from "pi-workbench-core/host/text";
import { ANCHORED_LINE, FILE_HEADING } from "../output/format.ts";
import type { ToolName } from "../tools/definitions.ts";

type Args = Record<string, unknown>;

/** Lines of a result that show before it is expanded. */
const COLLAPSED: Record<ToolName, number> = {
  read: 0,
  write: 12,
  edit: 30,
  grep: 12,
  search: 12,
  refs: 12,
  rename: 12,
};
const COLLAPSED_ERROR = 12;

export function renderersFor(name: ToolName): Pick<ToolDefinition, "renderShell" | "renderCall" | "renderResult"> {
  return {
    // Pi's own `edit` draws its frame itself, and a replacement would inherit that.
    renderShell: "default",
    renderCall: (args, theme, { isPartial }) =>
      new Text(callLines(name, (args ?? {}) as Args, theme, isPartial).join("\n"), 0, 0),
    renderResult: (result, { expanded, isPartial }, theme, { args, isError }) => {
      const limit = expanded ? Number.POSITIVE_INFINITY : isError ? COLLAPSED_ERROR : isPartial ? 1 : COLLAPSED[name];
      const lines = resultLines(result, stringOf((args as Args | undefined)?.path), limit, isError, theme);
      return new Text(lines.length > 0 ? `\n${lines.join("\n")}` : "", 0, 0);
    },
  };
}

function callLines(name: ToolName, args: Args, theme: Theme, isPending: boolean): string[] {
  const shown = (value: unknown): string => oneLine(stringOf(value), 120);
  const [path, line] = [shown(args.path), args.line ? `:${shown(args.line)}` : ""];
  const where = path && `in ${path}${line}`;
  const range =
    args.offset || args.limit
      ? `:${Number(args.offset) || 1}${args.limit ? `-${(Number(args.offset) || 1) + Number(args.limit) - 1}` : ""}`
      : "";
  const parts: Record<ToolName, [subject: string, ...rest: unknown[]]> = {
    read: [path + theme.fg("warning", range), shown(args.symbol), args.map && "(map)"],
    write: [path],
    edit: [path],
    grep: [
      `/${shown(args.pattern)}/`,
      where,
      args.glob && `(${shown(args.glob)})`,
      args.mode !== "matches" && shown(args.mode),
    ],
    search: [shown(args.pattern), where, args.language && `(${shown(args.language)})`],
    refs: [shown(args.name), where],
    rename: [`${shown(args.name)} → ${shown(args.newName)}`, where, !args.apply && "(dry run)"],
  };
  const [subject, ...rest] = parts[name];
  const title = `${theme.fg("toolTitle", theme.bold(name))} ${theme.fg("accent", subject)} ${theme.fg("muted", rest.filter(Boolean).join(" "))}`;
  if (name !== "write" || !isPending || !args.content) return [title];
  // While the model is still writing, show the end of what it has so far.
  const tail = plainText(stringOf(args.content).slice(-2000)).split("\n").slice(-COLLAPSED.write);
  return [title, "", ...highlight(tail, stringOf(args.path), theme)];
}

function resultLines(
  result: AgentToolResult<unknown>,
  path: string,
  limit: number,
  isError: boolean,
  theme: Theme,
): string[] {
  const details = (result.details ?? {}) as { diff?: unknown; notes?: unknown };
  const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
  const hasDiff = typeof details.diff === "string" && !isError;
  const all = (hasDiff ? stringOf(details.diff) : text).split("\n");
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
