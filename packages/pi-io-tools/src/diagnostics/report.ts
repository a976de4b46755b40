import { realpathSync } from "node:fs";
import { sep } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import { countOf, oneLine } from "pi-workbench-core/host/text";
import type { Ledger, OpenFile } from "../anchors/ledger.ts";
import { readSnapshot } from "../files/locate.ts";
import { clip, someOf } from "../output/format.ts";
import type { Json, Listing } from "../output/listing.ts";
import type { Findings, FoundError } from "./findings.ts";

interface Reporter {
  cwd: string;
  ledger: Ledger;
}

/** Lines of one file that have the same errors. */
interface Group {
  messages: string[];
  places: Pick<FoundError, "line" | "source">[];
}

const MAX_MESSAGE_CHARS = 400;
const MAX_SOURCE_CHARS = 200;
const MAX_COUNTED_FILES = 20;

/** Lists up to `limit` errors, each above its line, and counts the rest by file. Every file gets its share. */
export function showErrors(listing: Listing, errors: readonly FoundError[], limit: number, call: Reporter): void {
  const base = realpathSync.native(call.cwd);
  const byFile = Map.groupBy(errors, ({ path }) => path);
  const turns = [...byFile.values()].flatMap((inFile) => inFile.map((error, turn) => ({ error, turn })));
  const chosen = new Set(
    turns
      .sort((a, b) => a.turn - b.turn)
      .slice(0, limit)
      .map(({ error }) => error),
  );
  const rest: string[] = [];
  for (const [real, inFile] of byFile) {
    const shown = displayPath(base, real);
    const listed = inFile.filter((error) => chosen.has(error)).sort((a, b) => a.line - b.line);
    if (listed.length < inFile.length) rest.push(`${shown} ${inFile.length - listed.length}`);
    if (listed.length === 0) continue;
    listing.heading(shown);
    const file = openIfText(call.ledger, real, shown);
    for (const group of groupAlike(listed)) showGroup(listing, file, group, base);
  }
  if (rest.length > 0)
    listing.note(`[${countOf(errors.length - chosen.size, "more error")}: ${someOf(rest, MAX_COUNTED_FILES)}]`);
}

/** A sentence for each reason. */
export function describeUnchecked(unchecked: Findings["unchecked"], cwd: string): string[] {
  const base = realpathSync.native(cwd);
  return [...unchecked].map(([reason, paths]) => {
    const names = paths.map((path) => displayPath(base, path));
    return `Not checked for errors (${someOf(names, 5)}): ${reason}.`;
  });
}

/** For scripts. */
export function errorsAsData(errors: readonly FoundError[], cwd: string): Json[] {
  const base = realpathSync.native(cwd);
  return errors.map(({ path, line, code, message }) => ({
    path: displayPath(base, path),
    line: line + 1,
    code,
    message,
  }));
}

/** One mistake often fails many lines in the same words, which are then said once. */
function groupAlike(errors: readonly FoundError[]): Group[] {
  const groups = new Map<string, Group>();
  for (const onLine of Map.groupBy(errors, ({ line }) => line).values()) {
    const messages = [...new Set(onLine.map(({ message }) => message))];
    const key = JSON.stringify(messages);
    const group = groups.get(key) ?? { messages, places: [] };
    group.places.push(...onLine.slice(0, 1));
    groups.set(key, group);
  }
  return [...groups.values()];
}

function showGroup(listing: Listing, file: OpenFile | undefined, { messages, places }: Group, base: string): void {
  const label = places.length === 1 ? "error" : `error on ${places.length} lines`;
  for (const message of messages) {
    const text = message.replaceAll(base + sep, "").replace(/\s*\n\s*/g, " ");
    listing.note(`-- ${label}: ${oneLine(text, MAX_MESSAGE_CHARS)}`);
  }
  for (const { line, source } of places) {
    const now = file && lineHolding(file.snapshot.document.lines, source, line);
    if (file && now) listing.add([listing.row(file, now)]);
    else listing.note(`  line ${line + 1}, as checked: ${clip(source.trim(), MAX_SOURCE_CHARS)}`);
  }
}

/** An anchor is given only for a line that is on disk, and is certain to be the one that was checked. */
function lineHolding(lines: readonly string[], source: string, index: number): number | undefined {
  if (lines[index] === source) return index + 1;
  const first = lines.indexOf(source);
  return first >= 0 && first === lines.lastIndexOf(source) ? first + 1 : undefined;
}

function openIfText(ledger: Ledger, real: string, shown: string): OpenFile | undefined {
  try {
    return ledger.open({ real, shown }, readSnapshot({ real, shown }));
  } catch {
    return undefined;
  }
}
