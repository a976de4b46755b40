import { closeSync, openSync, readSync } from "node:fs";
import { DEFAULT_MAX_BYTES } from "@earendil-works/pi-coding-agent";
import { lazy } from "pi-workbench-core/entry";
import { countOf } from "pi-workbench-core/host";
import { type FoundFile, findFile, MAX_SNAPSHOT_BYTES, readSnapshot, reasonOf } from "../files/locate.ts";
import { streamLines } from "../files/stream-lines.ts";
import { callText } from "../output/format.ts";
import { type Budget, Listing, type ToolOutput } from "../output/listing.ts";
import { streamedRows } from "../output/streamed-rows.ts";
import { structureMap } from "../output/structure-map.ts";
import { analyse, requireOutline } from "../syntax/analyse.ts";
import { codeLanguageOf, dataFormatOf, MAX_PARSE_BYTES, TOO_LARGE } from "../syntax/languages.ts";
import { describeSymbol, findSymbol } from "../syntax/outline.ts";
import type { LineRange } from "../text/document.ts";
import { textProblem } from "../text/encoding.ts";
import type { Snapshot } from "../text/snapshot.ts";
import type { Call } from "./call.ts";
import type { ReadInput } from "./definitions.ts";

const bundles = lazy(() => import("../semantics/bundle.ts"));

// PNG, JPEG, GIF, WebP and BMP, as hex.
const IMAGE_SIGNATURE = /^(?:89504e470d0a1a0a|ffd8ff|474946383[79]61|52494646.{8}57454250|424d.{8}00000000)/;

/** An image is for Pi's own tool to attach. */
export async function read(input: ReadInput, call: Call): Promise<ToolOutput | { image: string }> {
  const file = findFile(call.cwd, input.path);
  const head = firstBytes(file);
  if (IMAGE_SIGNATURE.test(head.toString("hex"))) return { image: file.real };
  if ((input.symbol || input.map) && file.stats.size > MAX_PARSE_BYTES) {
    throw new Error(`${file.shown} ${TOO_LARGE}; use grep, or read with offset and limit.`);
  }
  if (file.stats.size > MAX_SNAPSHOT_BYTES) return readStreamed(file, head, input, call);
  const snapshot = readSnapshot(file);
  if (input.symbol) return readSymbol(file, snapshot, input.symbol, input.bundle ?? true, call);

  const { defaultMaxLines, defaultMaxBytes, smallFileGraceMultiplier: grace, maxLineChars } = call.settings.read;
  const { lineCount } = snapshot.document;
  const isWhole = input.offset === undefined && input.limit === undefined;
  const isSmall = lineCount <= defaultMaxLines * grace && snapshot.bytes.length <= defaultMaxBytes * grace;
  const range = rangeOf(input);
  if (input.map || (isWhole && !isSmall && input.map === undefined)) {
    const analysis = await analyse(file.shown, snapshot.document);
    const outline = input.map || !("skipped" in analysis) ? requireOutline(analysis, file.shown) : [];
    if (!("skipped" in analysis) && (input.map || outline.length > 0)) {
      return structureMap(call.ledger.open(file, snapshot), outline, analysis.errors(), range, budgetFor({}, call));
    }
  }
  assertInside(file, range, lineCount);
  const listing = new Listing(maxLineChars, isSmall && input.limit === undefined ? undefined : budgetFor(input, call));
  const next = listing.offerRange(call.ledger.open(file, snapshot), {
    ...range,
    last: Math.min(range.last, lineCount),
  });
  return finish(listing, file, input, next, lineCount);
}

async function readSymbol(
  file: FoundFile,
  snapshot: Snapshot,
  name: string,
  wantsBundle: boolean,
  call: Call,
): Promise<ToolOutput> {
  const outline = requireOutline(await analyse(file.shown, snapshot.document), file.shown);
  const symbol = findSymbol(outline, name, file.shown);
  const bundler = wantsBundle && codeLanguageOf(file.shown) ? await bundles() : undefined;
  const bundle = await bundler?.findBundle(file, snapshot, outline, symbol, call);

  const open = call.ledger.open(file, snapshot);
  const { defaultMaxLines, defaultMaxBytes, smallFileGraceMultiplier: grace, maxLineChars } = call.settings.read;
  const listing = new Listing(maxLineChars, { maxLines: defaultMaxLines * grace, maxBytes: defaultMaxBytes * grace });
  listing.note(`[${describeSymbol(symbol)}]`);
  listing.show(open, { first: symbol.commentFirst, last: symbol.last });
  const status = bundle && bundler?.showBundle(listing, open, bundle, call.settings.localBundleBudget);
  return listing.output({ lineCount: snapshot.document.lineCount, ...(status && { bundle: status }) });
}

async function readStreamed(file: FoundFile, head: Buffer, input: ReadInput, call: Call): Promise<ToolOutput> {
  if (head.includes(0)) throw new Error(`${file.shown} ${textProblem(head)}.`);
  const listing = new Listing(call.settings.read.maxLineChars, budgetFor(input, call));
  const toRow = streamedRows(file, call.ledger.history(file), listing.maxLineChars);
  const range = rangeOf(input);
  const take: Parameters<typeof streamLines>[2] = (line) => {
    const problem = line.bytes.length === line.length && textProblem(line.bytes, line.line);
    if (problem) throw new Error(`${file.shown} ${problem}.`);
    return listing.offer(toRow(line));
  };
  const lineCount = await streamLines(file, [range], take, { countAll: true, signal: call.signal });
  assertInside(file, range, lineCount);
  return finish(listing, file, input, range.first + listing.lineCount, lineCount);
}

function finish(listing: Listing, file: FoundFile, input: ReadInput, next: number, lineCount: number): ToolOutput {
  const { shown: path } = file;
  if (lineCount === 0) listing.note(`[${path} is empty.]`);
  const wantedMap = input.offset === undefined && input.limit === undefined && input.map === undefined;
  if (wantedMap && file.stats.size > MAX_PARSE_BYTES && (codeLanguageOf(path) || dataFormatOf(path))) {
    listing.note(`[No Structure Map: ${path} ${TOO_LARGE}.]`);
  }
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
function budgetFor({ limit }: Pick<ReadInput, "limit">, { settings: { read } }: Call): Budget {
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
