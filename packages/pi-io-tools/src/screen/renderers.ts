import {
  type AgentToolResult,
  getLanguageFromPath,
  highlightCode,
  keyHint,
  renderDiff,
  type Theme,
  type ThemeColor,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { anchorFor, splitLines } from "pi-workbench-core/anchors/anchor";
import { oneLine, plainText } from "pi-workbench-core/host/text";
import type { FileDiff } from "../changes/describe.ts";
import { ANCHORED_LINE, FILE_HEADING } from "../text/marks.ts";
import { withoutAdvice } from "./advice.ts";

type Args = Record<string, unknown>;

/** The part of a tool's descriptor that says how to draw it. */
interface Drawing {
  name: string;
  title(args: Args): unknown[];
  collapsedLines: number;
}

/** A session may hold results of any release, or of another package's tool of the same name. */
type Details = Partial<Record<"diff" | "diffs" | "notes" | "callRecord" | "errorReport", unknown>>;

interface Part {
  lines: string[];
  style(lines: string[]): string[];
}

const COLLAPSED_ERROR = 12;
const CHANGE_LIST =
  /^(?:== |-- | {2}|\[(?:Not shown|Changed places not shown|Lines \d|It holds your))|: \d+ occurrences?$/;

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
  const details = (result.details ?? {}) as Details;
  const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
  const report = stringOf(details.errorReport);
  const own = report && text.endsWith(report) ? text.slice(0, -report.length - 1) : text;
  const path = stringOf(args.path);
  const listing = (source: string, asError = false): Part => ({
    lines: source.split("\n").flatMap((line) => (ANCHORED_LINE.test(line) ? line : (withoutAdvice(line) ?? []))),
    style: (lines) => styleListing(lines, path, asError, theme),
  });

  let parts = [listing(own, isError)];
  let below = [report];
  if (typeof details.diff === "string" && !isError) {
    parts = [diffPart(details.diff)];
    below = [...(Array.isArray(details.notes) ? details.notes.map(String) : []), report];
  } else if (Array.isArray(details.diffs) && !isError) {
    const { head, tail } = aroundChanges(own);
    parts = [listing(head), ...(details.diffs as FileDiff[]).flatMap((diff) => fileParts(diff, theme))];
    below = [tail, report];
  } else if (details.callRecord === "shortened") {
    // This result leaves the file to its call, which the screen no longer shows.
    parts = [listing(withContent(own, stringOf(args.content)))];
  }
  // Warnings and errors are not to be lost under a long diff.
  const warnings = below.filter(Boolean).map((source) => listing(source));
  return [...firstLines(parts, limit, theme), ...firstLines(warnings, Math.max(limit, COLLAPSED_ERROR), theme)];
}

/** Only the lines that show are styled, since highlighting is slow. */
function firstLines(parts: readonly Part[], limit: number, theme: Theme): string[] {
  let room = limit;
  const styled = parts.flatMap(({ lines, style }) => {
    const visible = lines.slice(0, Math.max(0, room)).map(plainText);
    room -= lines.length;
    return visible.length > 0 ? style(visible) : [];
  });
  if (limit === 0 || room >= 0) return styled;
  const hint = keyHint("app.tools.expand", "to expand");
  return [...styled, `${theme.fg("muted", `... (${-room} more lines,`)} ${hint}${theme.fg("muted", ")")}`];
}

function diffPart(diff: string): Part {
  return { lines: diff ? diff.split("\n") : [], style: (lines) => renderDiff(lines.join("\n")).split("\n") };
}

function fileParts({ title, diff }: FileDiff, theme: Theme): Part[] {
  const heading: Part = { lines: [title], style: (lines) => lines.map((line) => theme.fg("accent", line)) };
  return [heading, diffPart(diff)];
}

/** What a result says before and after its list of changed lines, for which the diff stands. */
function aroundChanges(text: string): { head: string; tail: string } {
  const lines = text.split("\n");
  const isListed = (line: string): boolean => line === "" || ANCHORED_LINE.test(line) || CHANGE_LIST.test(line);
  const start = lines.findIndex((line) => isListed(line) || line.startsWith("["));
  if (start < 0) return { head: text, tail: "" };
  const end = lines.findIndex((line, index) => index >= start && !isListed(line));
  return { head: lines.slice(0, start).join("\n"), tail: end < 0 ? "" : lines.slice(end).join("\n") };
}

function withContent(result: string, content: string): string {
  const rows = splitLines(content).map((text, index) => `${anchorFor(index + 1, text)}|${text}`);
  return [...result.split("\n").slice(0, -1), "", ...rows].join("\n");
}

function colourOfNote(line: string): ThemeColor {
  if (line.startsWith("-- error")) return "error";
  if (/^(?:\[|Warning: |Note: |Not checked)/.test(line)) return "warning";
  return line.startsWith("--") ? "dim" : "toolOutput";
}

// Consecutive source lines are highlighted together, so that comments and strings can span them.
function styleListing(lines: string[], firstPath: string, isError: boolean, theme: Theme): string[] {
  const rows = lines.map((line) => ANCHORED_LINE.exec(line));
  const width = rows.reduce((widest, row) => Math.max(widest, numberOf(row).length), 0);
  const styled: string[] = [];
  let path = firstPath;
  while (styled.length < lines.length) {
    const start = styled.length;
    const line = lines[start] ?? "";
    if (line.startsWith(FILE_HEADING)) {
      path = line.slice(FILE_HEADING.length);
      styled.push(theme.fg("accent", path));
    } else if (!rows[start]) {
      styled.push(theme.fg(isError ? "error" : colourOfNote(line), line));
    } else {
      const end = rows.indexOf(null, start);
      const run = rows.slice(start, end < 0 ? undefined : end);
      const source = run.map((row) => row?.[2] ?? "");
      const code = highlight(source, path, theme);
      styled.push(...run.map((row, index) => `${theme.fg("dim", numberOf(row).padStart(width))} ${code[index] ?? ""}`));
    }
  }
  return styled;
}

function numberOf(row: RegExpExecArray | null): string {
  return row?.[1]?.split(":", 1)[0] ?? "";
}

function highlight(lines: string[], path: string, theme: Theme): string[] {
  const spaced = lines.map((line) => line.replaceAll("\t", "   "));
  const language = getLanguageFromPath(path);
  return language ? highlightCode(spaced.join("\n"), language) : spaced.map((line) => theme.fg("toolOutput", line));
}

function stringOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
