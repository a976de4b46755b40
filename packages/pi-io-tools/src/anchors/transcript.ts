import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { nameFile } from "../files/locate.ts";
import { ANCHORED_LINE, FILE_HEADING } from "../output/format.ts";
import type { Sighting } from "./sighting.ts";

const ONE_FILE_TOOLS = new Set(["read", "write", "edit"]);
const MANY_FILE_TOOLS = new Set(["grep", "search", "refs", "rename"]);

/** The parts of a session's tool results that belong to each file, by real path, oldest first. */
export function passagesByFile(entries: readonly SessionEntry[], cwd: string): Map<string, string[]> {
  const pathOfCall = new Map<string, unknown>();
  const byTypedPath = new Map<string, string | undefined>();
  const passages = new Map<string, string[]>();
  const add = (path: unknown, text: string): void => {
    if (typeof path !== "string") return;
    if (!byTypedPath.has(path)) byTypedPath.set(path, realPath(cwd, path));
    const real = byTypedPath.get(path);
    if (real && !passages.get(real)?.push(text)) passages.set(real, [text]);
  };
  for (const entry of entries) {
    const message = entry.type === "message" ? entry.message : undefined;
    if (message?.role === "assistant") {
      for (const block of message.content ?? [])
        if (block.type === "toolCall") pathOfCall.set(block.id, block.arguments?.path);
    }
    if (message?.role !== "toolResult") continue;
    const text = (message.content ?? []).map((part) => (part.type === "text" ? part.text : "")).join("\n");
    if (ONE_FILE_TOOLS.has(message.toolName)) add(pathOfCall.get(message.toolCallId), text);
    if (!MANY_FILE_TOOLS.has(message.toolName)) continue;
    for (const part of `\n${text}`.split(`\n${FILE_HEADING}`).slice(1)) add(part.split("\n", 1)[0], part);
  }
  return passages;
}

/** For each anchor, the showing that had the most lines around it, and of those the latest. */
export function sightingsIn(passages: readonly string[]): Map<string, Sighting> {
  const sightings = new Map<string, Sighting>();
  for (const passage of passages) {
    for (const rows of runsIn(passage)) {
      const run = rows.map(({ text }) => text);
      rows.forEach(({ anchor, line }, index) => {
        const [known, sighting] = [sightings.get(anchor), { run, index, line }];
        const isSameText = known?.run[known.index] === run[index];
        if (!known || !isSameText || neighbours(sighting) >= neighbours(known)) sightings.set(anchor, sighting);
      });
    }
  }
  return sightings;
}

function neighbours({ run, index }: Sighting): number {
  return Math.min(index, 2) + Math.min(run.length - 1 - index, 2);
}

function runsIn(passage: string): { anchor: string; line: number; text: string }[][] {
  const runs: ReturnType<typeof runsIn> = [];
  for (const row of passage.split("\n")) {
    const [, anchor, text] = ANCHORED_LINE.exec(row) ?? [];
    if (anchor === undefined || text === undefined) continue;
    const shown = { anchor, line: Number.parseInt(anchor, 10), text };
    const run = runs.at(-1);
    if (run?.at(-1)?.line === shown.line - 1) run.push(shown);
    else runs.push([shown]);
  }
  return runs;
}

function realPath(cwd: string, typed: string): string | undefined {
  try {
    return nameFile(cwd, typed).real;
  } catch {
    return undefined;
  }
}
