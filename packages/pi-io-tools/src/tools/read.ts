import { closeSync, openSync, readSync } from "node:fs";
import { DEFAULT_MAX_BYTES, DEFAULT_MAX_LINES } from "@earendil-works/pi-coding-agent";
import { lazy } from "pi-workbench-core/entry";
import { countOf } from "pi-workbench-core/host/text";
import { type FoundFile, findPath, MAX_SNAPSHOT_BYTES, readBytes, reasonOf } from "../files/locate.ts";
import { streamLines } from "../files/stream-lines.ts";
import { analyse } from "../languages/analyse.ts";
import { hasParser } from "../languages/index.ts";
import { callText } from "../output/format.ts";
import { type Budget, Listing, type ToolOutput } from "../output/listing.ts";
import { streamedRows } from "../output/streamed-rows.ts";
import { saysLittle, structureMap } from "../output/structure-map.ts";
import { MAX_PARSE_BYTES, TOO_LARGE } from "../syntax/limits.ts";
import type { LineRange } from "../text/document.ts";
import { isBinary, textProblem } from "../text/encoding.ts";
import { Snapshot } from "../text/snapshot.ts";
import type { ToolContext } from "./context.ts";
import type { ReadInput } from "./definitions.ts";
import { readSymbol } from "./read-symbol.ts";

const folders = lazy(() => import("./read-folder.ts"));

/** Of Pi's line budget to our default one. */
const PLAIN_PI_RATIO = 8;

// PNG, JPEG, GIF, WebP and BMP, as hex.
const IMAGE_SIGNATURE = /^(?:89504e470d0a1a0a|ffd8ff|474946383[79]61|52494646.{8}57454250|424d.{8}00000000)/;

/** An image is for Pi's own tool to attach. */
export async function read(input: ReadInput, ctx: ToolContext): Promise<ToolOutput | { image: string }> {
  const file = findPath(ctx.cwd, input.path);
  if (file.stats.isDirectory()) {
    if (input.symbol) throw new Error(`${file.shown} is a directory, not a file; name a file inside it.`);
    return (await folders()).readFolder(file, ctx);
  }
  const head = firstBytes(file);
  if (IMAGE_SIGNATURE.test(head.toString("hex"))) return { image: file.real };
  if (input.symbol && file.stats.size > MAX_PARSE_BYTES) {
    throw new Error(`${file.shown} ${TOO_LARGE}; use grep, or read with offset and limit.`);
  }
  const isHeld = file.stats.size <= MAX_SNAPSHOT_BYTES;
  const output = await (isHeld ? readHeld(file, input, ctx) : readStreamed(file, head, input, ctx));
  if (isUnranged(input) && !input.symbol) ctx.ledger.history(file).noteRereading();
  return output;
}

function isUnranged({ offset, limit }: ReadInput): boolean {
  return offset === undefined && limit === undefined;
}

async function readHeld(file: FoundFile, input: ReadInput, ctx: ToolContext): Promise<ToolOutput> {
  const snapshot = new Snapshot(readBytes(file));
  const problem = textProblem(snapshot.bytes);
  if (isBinary(snapshot.bytes)) throw new Error(`${file.shown} ${problem}.`);
  const output = input.symbol
    ? await readSymbol(file, snapshot, input.symbol, input.bundle ?? true, ctx)
    : await readMapOrLines(file, snapshot, input, ctx);
  return noting(output, file, problem);
}

function noting(output: ToolOutput, file: FoundFile, encodingProblem: string | undefined): ToolOutput {
  if (!encodingProblem) return output;
  const note = `[Shown as UTF-8, with \uFFFD for bytes that are not. edit refuses ${file.shown}, which ${encodingProblem}.]`;
  return { ...output, text: `${output.text}\n${note}` };
}

// fallow-ignore-next-line complexity -- The one place that weighs a map against the source; each condition is a documented rule.
async function readMapOrLines(
  file: FoundFile,
  snapshot: Snapshot,
  input: ReadInput,
  ctx: ToolContext,
): Promise<ToolOutput> {
  const { defaultMaxLines, defaultMaxBytes, smallFileGraceMultiplier: grace, maxLineChars } = ctx.settings.read;
  const { lineCount } = snapshot.document;
  const isSmall = lineCount <= defaultMaxLines * grace && snapshot.bytes.length <= defaultMaxBytes * grace;
  const range = rangeOf(input);
  const wantsMap = input.map ?? (isUnranged(input) && !isSmall && hasParser(file.shown));
  const analysis = wantsMap ? await analyse(file.shown, snapshot.document) : undefined;
  let isWhole = isSmall && input.limit === undefined;
  if (analysis && !("skipped" in analysis)) {
    const outline = analysis.outline();
    isWhole = fitsPlainPi(snapshot, ctx) && saysLittle(outline, { first: 1, last: lineCount }, defaultMaxLines * grace);
    if (input.map || (outline.length > 0 && !isWhole))
      return structureMap(ctx.ledger.open(file, snapshot), outline, analysis.errors(), range, budgetFor({}, ctx));
  }
  assertInside(file, range, lineCount);
  const listing = new Listing(maxLineChars, isWhole ? undefined : budgetFor(input, ctx));
  const open = ctx.ledger.open(file, snapshot);
  if (lineCount === 0) open.history.timeline.markKnownWhole();
  const next = listing.offerRange(open, { ...range, last: Math.min(range.last, lineCount) });
  if (analysis && "skipped" in analysis) listing.note(noMap(file, analysis.skipped));
  return finish(listing, file, next, lineCount);
}

/** Whether Pi's own `read` would show it whole. Lowered budgets lower this in proportion. */
function fitsPlainPi({ bytes, document }: Snapshot, { settings: { read } }: ToolContext): boolean {
  const maxLines = Math.min(DEFAULT_MAX_LINES, read.defaultMaxLines * PLAIN_PI_RATIO);
  const maxBytes = Math.min(DEFAULT_MAX_BYTES, read.defaultMaxBytes * PLAIN_PI_RATIO);
  return document.lineCount <= maxLines && bytes.length <= maxBytes;
}

async function readStreamed(file: FoundFile, head: Buffer, input: ReadInput, ctx: ToolContext): Promise<ToolOutput> {
  if (isBinary(head)) throw new Error(`${file.shown} ${textProblem(head)}.`);
  const listing = new Listing(ctx.settings.read.maxLineChars, budgetFor(input, ctx));
  const toRow = streamedRows(file, ctx.ledger.history(file), listing.maxLineChars);
  const range = rangeOf(input);
  let problem: string | undefined;
  const take: Parameters<typeof streamLines>[2] = (line) => {
    if (line.bytes.length === line.length) problem ??= textProblem(line.bytes, line.line);
    return listing.offer(toRow(line));
  };
  const lineCount = await streamLines(file, [range], take, { countAll: true, signal: ctx.signal });
  assertInside(file, range, lineCount);
  if (input.map ?? (isUnranged(input) && hasParser(file.shown))) listing.note(noMap(file, TOO_LARGE));
  return noting(finish(listing, file, range.first + listing.lineCount, lineCount), file, problem);
}

function noMap(file: FoundFile, reason: string): string {
  return `[No Structure Map: ${file.shown} ${reason}.]`;
}

function finish(listing: Listing, file: FoundFile, next: number, lineCount: number): ToolOutput {
  const { shown: path } = file;
  if (lineCount === 0) listing.note(`[${path} is empty.]`);
  if (next <= lineCount)
    listing.note(`[Lines ${next}-${lineCount} omitted: ${callText("read", { path, offset: next })}]`);
  return listing.output({ lineCount, ...(next <= lineCount && { nextOffset: next }) });
}

function rangeOf({ offset, limit }: ReadInput): LineRange {
  if (limit !== undefined && limit < 1) throw new Error(`limit must be at least 1, not ${limit}.`);
  if (offset !== undefined && offset < 0) throw new Error(`offset is a line number, counted from 1, not ${offset}.`);
  const first = offset || 1;
  return { first, last: first - 1 + (limit ?? Number.POSITIVE_INFINITY) };
}

function assertInside(file: FoundFile, { first }: LineRange, lineCount: number): void {
  if (first > Math.max(1, lineCount))
    throw new Error(`Offset ${first} is past the end of ${file.shown}, which has ${countOf(lineCount, "line")}.`);
}

// A limit overrides the default budgets, up to the size of Pi's own results.
function budgetFor({ limit }: Pick<ReadInput, "limit">, { settings: { read } }: ToolContext): Budget {
  if (limit === undefined) return { maxLines: read.defaultMaxLines, maxBytes: read.defaultMaxBytes };
  return {
    maxLines: Math.min(limit, Math.max(5000, read.defaultMaxLines)),
    maxBytes: Math.max(read.defaultMaxBytes, DEFAULT_MAX_BYTES),
  };
}

function firstBytes(file: FoundFile): Buffer {
  try {
    const descriptor = openSync(file.real, "r");
    try {
      const buffer = Buffer.alloc(512);
      return buffer.subarray(0, readSync(descriptor, buffer));
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw new Error(`Cannot read ${file.shown}: ${reasonOf(error)}.`, { cause: error });
  }
}
