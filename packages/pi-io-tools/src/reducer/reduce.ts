import { text as streamText } from "node:stream/consumers";
import type { ShellReducerSettings } from "../settings/index.ts";
import type { Size } from "./budget.ts";
import { Digest } from "./digest.ts";
import { GenericReducer } from "./generic.ts";
import type { Grammar } from "./grammar.ts";
import { GRAMMARS } from "./grammars/index.ts";
import { scanLines, withoutEscapes } from "./lines.ts";
import type { Output } from "./output.ts";
import type { Ending } from "./pi-result.ts";

interface Reduction {
  reducer: string;
  body: string[];
  totalLines: number;
  degraded?: string;
}

const SAMPLE_BYTES = 64 * 1024;
/** The heading's own words, with the longest note of degradation. */
const HEADING_BYTES = 220;
const LOST_START = "Pi kept only the end of the output, so line numbers count from there";

/** The text that replaces Pi's, or undefined when no reducer is on for it or too little would be saved. */
export async function reduceOutput(
  output: Output,
  { status, exitCode }: Ending,
  evidenceNote: string,
  { outputBudget, reducers, qualityGate }: ShellReducerSettings,
): Promise<string | undefined> {
  const room: Size = {
    lines: outputBudget.maxVisibleLines - 2,
    bytes: outputBudget.maxVisibleBytes - HEADING_BYTES - Buffer.byteLength(evidenceNote + status),
  };
  let reduction: Reduction | undefined;
  // Whatever an interrupted run printed, no summary in it speaks for the whole.
  if (exitCode !== undefined && !output.startIsLost) {
    const grammars = (await recognise(output)).filter(({ family }) => reducers[family]);
    reduction = await readAsOneOf(grammars, output, exitCode, room);
  }
  if (reducers.generic) reduction ??= await readGenerically(output, room);
  if (!reduction) return undefined;

  const { reducer, body, totalLines, degraded = output.startIsLost && LOST_START } = reduction;
  const heading = `[Reduced (${reducer}) from ${totalLines} lines.${degraded ? ` Degraded: ${degraded}.` : ""} ${evidenceNote}]`;
  const text = [heading, ...body, status].join("\n");
  return 1 - Buffer.byteLength(text) / output.bytes >= qualityGate.minSavingsRatio ? text : undefined;
}

async function recognise(output: Output): Promise<Grammar[]> {
  const ends = [output.read(0, SAMPLE_BYTES), output.read(Math.max(0, output.bytes - SAMPLE_BYTES))];
  const sample = withoutEscapes((await Promise.all(ends.map(streamText))).join("\n"));
  return GRAMMARS.filter(({ signature }) => signature.test(sample));
}

/** Short enough that a line in any script fits in the head or the tail. */
function maxLineLength(room: Size): number {
  return Math.min(4000, Math.max(40, Math.floor(room.bytes / 15)));
}

async function readAsOneOf(
  grammars: readonly Grammar[],
  output: Output,
  exitCode: number,
  room: Size,
): Promise<Reduction | undefined> {
  for (const grammar of grammars) {
    const digest = new Digest(room);
    const reader = grammar.start(digest);
    const totalLines = await scanLines(output.read(), maxLineLength(room), (line, number) => {
      digest.at = number;
      reader.read(line);
    });
    const verdict = reader.finish(exitCode);
    if (verdict === (exitCode === 0 ? "passed" : "failed"))
      return { reducer: grammar.name, body: digest.finish(), totalLines, degraded: digest.degraded };
    // A pipe swallowed the status. The next tool's passing summary must not speak for the whole call.
    if (verdict === "failed") break;
  }
  return undefined;
}

async function readGenerically(output: Output, room: Size): Promise<Reduction> {
  const reducer = new GenericReducer(room);
  const totalLines = await scanLines(output.read(), maxLineLength(room), (line, number) => reducer.read(line, number));
  return { reducer: "generic", body: reducer.finish(), totalLines };
}
