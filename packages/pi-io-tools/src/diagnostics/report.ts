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

interface FailingLine extends Pick<FoundError, "line" | "source"> {
  messages: string[];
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
    const alike = Map.groupBy(failingLines(listed), ({ messages }) => JSON.stringify(messages));
    for (const lines of alike.values()) showAlike(listing, file, lines, base);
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

function failingLines(errors: readonly FoundError[]): FailingLine[] {
  return [...Map.groupBy(errors, ({ line }) => line).values()].map((onLine) => {
    const [{ line, source }] = onLine as [FoundError];
    return { line, source, messages: [...new Set(onLine.map(({ message }) => message))] };
  });
}

/** One mistake often fails many lines in the same words, which are then said once. */
function showAlike(listing: Listing, file: OpenFile | undefined, lines: FailingLine[], base: string): void {
  const [{ messages }] = lines as [FailingLine];
  const label = lines.length === 1 ? "error" : `error on ${lines.length} lines`;
  for (const message of messages) {
    const text = message.replaceAll(base + sep, "").replace(/\s*\n\s*/g, " ");
    listing.note(`-- ${label}: ${oneLine(text, MAX_MESSAGE_CHARS)}`);
  }
  for (const { line, source } of lines) {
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
