import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { textOf } from "pi-workbench-core/host/text";
import { fromVersioned } from "pi-workbench-core/reports/versioned";
import { ANCHORED_LINE, FILE_HEADING } from "../text/marks.ts";
import { printOf } from "./prints.ts";
import { type AnchorRecord, packLines, type StoredLine } from "./record.ts";

type ShownFiles = AnchorRecord["files"];

/** What the results of a session showed of each file, oldest first. Paths are as the results gave them. */
export function shownIn(entries: readonly SessionEntry[]): ShownFiles {
  const pathOfCall = new Map<string, unknown>();
  return entries.flatMap((entry) => {
    const message = entry.type === "message" ? entry.message : undefined;
    if (message?.role === "assistant") {
      for (const block of message.content ?? [])
        if (block.type === "toolCall") pathOfCall.set(block.id, block.arguments?.path);
    }
    if (message?.role !== "toolResult") return [];
    const { anchors } = (message.details ?? {}) as { anchors?: unknown };
    const record = fromVersioned(anchors, { 1: ({ files }: AnchorRecord) => files });
    if (record.status === "ok") return record.value;
    const text = textOf(message.content ?? [], "\n");
    const isFromFile = ["read", "write"].includes(message.toolName);
    // These two end with a notice unless they have come to the end of the file. A symbol starts with one.
    const reachesEnd =
      isFromFile && !text.startsWith("[") && ANCHORED_LINE.test(text.slice(text.lastIndexOf("\n") + 1));
    return fromText(text, pathOfCall.get(message.toolCallId), reachesEnd);
  });
}

/**
 * Reads a result that has no record: one of version 0.1, or of any tool that passes our lines on. They belong to the
 * call's own path until a heading names another. Only the twins that it shows can be known.
 */
function fromText(text: string, pathOfCall: unknown, reachesEnd: boolean): ShownFiles {
  const linesByPath = new Map<string, StoredLine[]>();
  let path = typeof pathOfCall === "string" ? pathOfCall : undefined;
  const rows = text.split("\n");
  const isCut = /^\[(?:Omitted:|Lines \d+-\d+ omitted)/m.test(text);
  for (const [index, row] of rows.entries()) {
    if (row.startsWith(FILE_HEADING)) path = row.slice(FILE_HEADING.length);
    const [, anchor, content = ""] = ANCHORED_LINE.exec(row) ?? [];
    if (!anchor || path === undefined) continue;
    const [line, hash] = anchor.split(":");
    const lines = linesByPath.get(path) ?? [];
    // What was left out may hold its twin, and only a neighbour with words in it could tell the two apart.
    const hasCompany = [-1, 1].some((side) =>
      new RegExp(`^${Number(line) + side}:\\w{3}\\|.*\\w`).test(rows[index + side] ?? ""),
    );
    lines.push({ line: Number(line), hash, print: printOf(content), mayHaveTwin: isCut && !hasCompany });
    linesByPath.set(path, lines);
  }
  return [...linesByPath].map(([path, lines]) => ({
    path,
    states: [{ runs: packLines(lines), lineCount: reachesEnd ? lines.at(-1)?.line : undefined }],
  }));
}
