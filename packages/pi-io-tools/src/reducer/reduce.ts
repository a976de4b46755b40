import { text as streamText } from "node:stream/consumers";
import { countOf } from "pi-workbench-core/host/text";
import type { ShellReducerSettings } from "../settings/index.ts";
import type { Size } from "./budget.ts";
import { Digest } from "./digest.ts";
import { GenericReducer } from "./generic.ts";
import type { Grammar } from "./grammar.ts";
import { GRAMMARS } from "./grammars/index.ts";
import { scanLines, withoutEscapes } from "./lines.ts";
import type { Output } from "./output.ts";
import type { Ending } from "./pi-result.ts";
import { PLACES_ROOM, type PlaceContext, placesIn, showPlaces } from "./places.ts";

interface Reduction {
  reducer: string;
  body: string[];
  lines: { total: number; clipped: number };
  degraded?: string;
}

interface Limits {
  room: Size;
  maxLineLength: number;
}

const SAMPLE_BYTES = 64 * 1024;
/** The heading's own words, with the longest note of degradation. */
const HEADING_BYTES = 220;
/** What Pi shows of any output. */
const MAX_LINE_LENGTH = 50 * 1024;
const RESCUE_ROOM: Size = { lines: 40, bytes: 4096 };
const LOST_START = "Pi kept only the end of the output, so line numbers count from there";

/** The text that replaces Pi's, or undefined when no reducer is on for it or too little would be saved. */
export async function reduceOutput(
  output: Output,
  { status, exitCode }: Ending,
  evidenceNote: string,
  { outputBudget, reducers, qualityGate }: ShellReducerSettings,
  placeContext?: PlaceContext,
): Promise<{ text: string; totalLines: number } | undefined> {
  const room: Size = {
    lines: outputBudget.maxVisibleLines - 2,
    bytes: outputBudget.maxVisibleBytes - HEADING_BYTES - Buffer.byteLength(evidenceNote + status),
  };
  // Whatever an interrupted run printed, no summary in it speaks for the whole.
  const isWhole = exitCode !== undefined && !output.startIsLost;
  const grammars = isWhole ? (await recognise(output)).filter(({ family }) => reducers[family]) : [];
  const reduceInto = (size: Size): Promise<Reduction | undefined> =>
    fillRoom(size, async (limits) => {
      const known = isWhole ? await readAsOneOf(grammars, output, exitCode, limits) : undefined;
      return known ?? (reducers.generic ? readGenerically(output, limits) : undefined);
    });
  const plain = await reduceInto(room);
  if (!plain) return undefined;
  const reduction = placeContext && exitCode ? await withPlaces(plain, room, reduceInto, placeContext) : plain;

  const { reducer, body, lines, degraded = output.startIsLost && LOST_START } = reduction;
  const heading = `[Reduced (${reducer}) from ${lines.total} lines.${degraded ? ` Degraded: ${degraded}.` : ""} ${evidenceNote}]`;
  const text = [heading, ...body, status].join("\n");
  const saving = 1 - Buffer.byteLength(text) / output.bytes;
  return saving >= qualityGate.minSavingsRatio ? { text, totalLines: lines.total } : undefined;
}

/** Adds the source lines that a failed run names, where there is room for those beside the failures. */
async function withPlaces(
  plain: Reduction,
  room: Size,
  reduceInto: (size: Size) => Promise<Reduction | undefined>,
  context: PlaceContext,
): Promise<Reduction> {
  const rest = { lines: room.lines - PLACES_ROOM.lines, bytes: room.bytes - PLACES_ROOM.bytes };
  if (rest.lines < PLACES_ROOM.lines || rest.bytes < PLACES_ROOM.bytes) return plain;
  const places = await placesIn(plain.body, context).catch(() => new Map());
  if (places.size === 0) return plain;
  const fits = plain.body.length <= rest.lines && Buffer.byteLength(plain.body.join("\n")) <= rest.bytes;
  const reduction = (fits ? plain : await reduceInto(rest)) ?? plain;
  return { ...reduction, body: [...reduction.body, ...showPlaces(places, context)] };
}

/** The failures in the part that Pi cut off, to go before `shown`. Undefined if there are none. */
export async function rescueErrors(output: Output, shown: string): Promise<string | undefined> {
  const reducer = new GenericReducer(RESCUE_ROOM);
  const cutOff = output.read(0, Math.max(0, output.bytes - Buffer.byteLength(shown) - 1));
  await scanLines(cutOff, shortLineLength(RESCUE_ROOM), (line, number) => reducer.read(line, number));
  const { lines, count } = reducer.errorsOnly();
  if (lines.length === 0) return undefined;
  const heading = `[The start that was cut off holds ${countOf(count, "error-like line")}. From there:]`;
  return [heading, ...lines, "[The end of the output:]", ""].join("\n");
}

/** Long lines are clipped short at first, and then given the room that is left over. */
async function fillRoom(
  room: Size,
  reduce: (limits: Limits) => Promise<Reduction | undefined>,
): Promise<Reduction | undefined> {
  const short = shortLineLength(room);
  const first = await reduce({ room, maxLineLength: short });
  if (!first || first.lines.clipped === 0) return first;
  const text = first.body.join("\n");
  const bytes = Buffer.byteLength(text);
  const spareCharacters = ((room.bytes - bytes) * text.length) / bytes;
  // A grammar keeps some room for its notes, and the rest of a line may be in a wider script.
  for (const share of [1, 0.9, 0.3]) {
    const extra = Math.floor((share * spareCharacters) / first.lines.clipped);
    if (extra < short / 4) break;
    const wider = await reduce({ room, maxLineLength: Math.min(MAX_LINE_LENGTH, short + extra) });
    if (wider && wider.body.length >= first.body.length && sizeOf(wider) > sizeOf(first)) return wider;
  }
  return first;
}

function sizeOf({ body }: Reduction): number {
  return body.join("\n").length;
}

async function recognise(output: Output): Promise<Grammar[]> {
  const ends = [output.read(0, SAMPLE_BYTES), output.read(Math.max(0, output.bytes - SAMPLE_BYTES))];
  const sample = withoutEscapes((await Promise.all(ends.map(streamText))).join("\n"));
  return GRAMMARS.filter(({ signature }) => signature.test(sample));
}

/** Short enough that a line in any script fits in the head or the tail. */
function shortLineLength(room: Size): number {
  return Math.min(4000, Math.max(40, Math.floor(room.bytes / 15)));
}

async function readAsOneOf(
  grammars: readonly Grammar[],
  output: Output,
  exitCode: number,
  { room, maxLineLength }: Limits,
): Promise<Reduction | undefined> {
  for (const grammar of grammars) {
    const digest = new Digest(room);
    const reader = grammar.start(digest);
    const lines = await scanLines(output.read(), maxLineLength, (line, number) => {
      digest.at = number;
      reader.read(line);
    });
    const outcome = reader.finish(exitCode);
    if (outcome === (exitCode === 0 ? "passed" : "failed"))
      return { reducer: grammar.name, body: digest.finish(), lines, degraded: digest.degraded };
    // A pipe swallowed the status. The next tool's passing summary must not speak for the whole call.
    if (outcome === "failed") break;
  }
  return undefined;
}

async function readGenerically(output: Output, { room, maxLineLength }: Limits): Promise<Reduction> {
  const reducer = new GenericReducer(room);
  const lines = await scanLines(output.read(), maxLineLength, (line, number) => reducer.read(line, number));
  return { reducer: "generic", body: reducer.finish(), lines };
}
