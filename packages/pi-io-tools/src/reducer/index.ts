import { text as streamText } from "node:stream/consumers";
import type { ExtensionContext, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { splitLines } from "pi-workbench-core/anchors";
import type { ShellReducerSettings } from "../settings/index.ts";
import { storeEvidence } from "./evidence.ts";
import { type Output, openOutput } from "./output.ts";
import { type BashToolResultEvent, parsePiResult } from "./pi-result.ts";
import { reduceOutput } from "./reduce.ts";

/** The replacement for a `bash` result, or undefined to leave it as it is. Never rejects. */
export async function reduceBashResult(
  event: BashToolResultEvent,
  ctx: ExtensionContext,
  settings: ShellReducerSettings,
): Promise<ToolResultEventResult | undefined> {
  try {
    const text = await reducedText(event, ctx.sessionManager.getSessionId(), settings);
    if (text === undefined) return undefined;
    return {
      content: [{ type: "text", text }],
      // Pi's account of its own cut would be drawn under text that it no longer describes.
      details: event.details && { ...event.details, truncation: undefined },
      structuredContent: event.structuredContent,
    };
  } catch {
    // Pi's result is always a sound answer, and a fault of ours must not cost the agent that.
    return undefined;
  }
}

async function reducedText(
  event: BashToolResultEvent,
  session: string,
  settings: ShellReducerSettings,
): Promise<string | undefined> {
  const result = parsePiResult(event);
  const output = result && (await openOutput(result));
  if (!output || (await isSmall(output, settings.passthrough))) return undefined;
  const evidence = await storeEvidence(output, session, settings.evidence);
  const text = await reduceOutput(output, result.ending, evidence.note, settings);
  if (text === undefined) await evidence.discard();
  return text;
}

async function isSmall(output: Output, { maxBytes, maxLines }: ShellReducerSettings["passthrough"]): Promise<boolean> {
  return output.bytes <= maxBytes && splitLines(await streamText(output.read())).length <= maxLines;
}
