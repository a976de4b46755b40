import { text as streamText } from "node:stream/consumers";
import type { ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { splitLines } from "pi-workbench-core/anchors/anchor";
import type { Ledger } from "../anchors/ledger.ts";
import type { ShellReducerSettings } from "../settings/index.ts";
import { storeEvidence } from "./evidence.ts";
import { intentsOf } from "./intent.ts";
import { type Output, openOutput } from "./output.ts";
import type { BashToolResultEvent, PiResult, ReducedDetails } from "./pi-result.ts";
import { reduceOutput, rescueErrors } from "./reduce.ts";

/** Where places get their anchors. There is no ledger while the file tools are off. */
export interface Anchoring {
  cwd: string;
  ledger(): Promise<Ledger | undefined>;
}

/** An object, or an array of objects, arrays or strings. A log that starts with `[12:00]` or `[INFO]` is neither. */
const JSON_START = /^(?:\{\s*"|\[\s*[[{"]|\[\s*(?:-?[\d.]+|true|false|null)\s*,)/m;
const JSON_END = /[\]}]\r?$/m;
const EDGE_BYTES = 256;

/** Pi's result, led by the errors in the part that Pi cut. */
async function withRescuedErrors(
  { content, structuredContent }: BashToolResultEvent,
  { shown }: PiResult,
  output: Output,
): Promise<ToolResultEventResult | undefined> {
  const errors = await rescueErrors(output, shown);
  return errors ? { content: [{ type: "text", text: errors }, ...content], structuredContent } : undefined;
}

/** Decides how much of a long result the model gets. Undefined leaves it as Pi made it. */
export async function replaceResult(
  event: BashToolResultEvent,
  result: PiResult,
  session: string,
  settings: ShellReducerSettings,
  anchoring?: Anchoring,
): Promise<ToolResultEventResult | undefined> {
  const command = String(event.input.command ?? "");
  const intents = intentsOf(command);
  const wasAskedFor = intents.has("content") || (intents.has("selection") && !result.cut);
  if (wasAskedFor && !(result.cut && intents.has("report"))) return undefined;
  const output = await openOutput(result);
  if (!output || (await isWithin(output, settings.passthrough)) || (await isJson(output))) return undefined;
  if (wasAskedFor) return settings.reducers.generic ? withRescuedErrors(event, result, output) : undefined;

  const { details, structuredContent } = event;
  const evidence = await storeEvidence(output, session, settings.evidence);
  const ledger = result.ending.exitCode ? await anchoring?.ledger() : undefined;
  const placeContext = anchoring && ledger && { cwd: anchoring.cwd, command, ledger };
  const reduction = await reduceOutput(output, result.ending, evidence.note, settings, placeContext);
  if (!reduction) {
    await evidence.discard();
    return undefined;
  }
  const reduced: ReducedDetails = {
    ...details,
    // Pi's account of its own cut would be drawn under text that it no longer describes.
    truncation: undefined,
    fullOutputPath: details?.fullOutputPath ?? evidence.path,
    reduced: { version: 1, totalLines: reduction.totalLines, original: evidence.path ?? output.path },
  };
  return {
    content: [{ type: "text", text: reduction.text }],
    details: { ...reduced, anchors: ledger?.takeRecord() },
    structuredContent,
  };
}

/** The limits may be set above Pi's own cut. */
async function isWithin(output: Output, { maxBytes, maxLines }: ShellReducerSettings["passthrough"]): Promise<boolean> {
  return output.bytes <= maxBytes && splitLines(await streamText(output.read())).length <= maxLines;
}

/** A few lines may stand around it, such as npm's banner or a closing message. */
async function isJson(output: Output): Promise<boolean> {
  const start = await streamText(output.read(0, Math.min(output.bytes, EDGE_BYTES)));
  const end = await streamText(output.read(Math.max(0, output.bytes - EDGE_BYTES)));
  return JSON_START.test(start) && JSON_END.test(end);
}
