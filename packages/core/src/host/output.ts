import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { OutputEntry, OutputLevel } from "../entry/index.ts";
import type { Line } from "../ui/frame.ts";
import { oneLine, plainText } from "./text.ts";

export interface Output {
  /** The session entry's type. Pass the same one to `registerOutputRenderer`. */
  type: string;
  /** What a person reads. It never reaches the model. */
  text: string;
  /** What a terminal shows of a long `text` until it is expanded. Each line is cut to the screen's width. */
  brief?: readonly Line[];
  /** `error` goes to standard error in print mode. */
  level?: OutputLevel;
  /** The same result for programs, in JSON and RPC modes. */
  data?: unknown;
  /** A bounded account for the model's context. It starts no turn. */
  forModel?: string;
}

/** Shows a command's result in whichever way the run mode allows. */
export async function showOutput(pi: ExtensionAPI, ctx: ExtensionContext, output: Output): Promise<void> {
  const { type, level = "info", data, forModel } = output;
  const text = plainText(output.text);
  const brief = output.brief?.map((line) =>
    typeof line === "string" ? { text: oneLine(line), colour: "text" as const } : { ...line, text: oneLine(line.text) },
  );
  const entry: OutputEntry = { version: 1, level, text, brief, data: ctx.mode === "tui" ? undefined : data };
  if (ctx.mode === "print") await writeAll(level === "error" ? 2 : 1, `${text}\n`);
  else pi.appendEntry(type, entry);
  if (ctx.mode === "rpc") ctx.ui.notify(text, level);
  if (!forModel) return;
  // In the middle of a run it would end a request with a user's message, for which Copilot charges.
  const delivery = ctx.isIdle() ? { triggerTurn: false } : { deliverAs: "nextTurn" as const };
  pi.sendMessage({ customType: type, content: forModel, display: false }, delivery);
}

/** Makes a one-shot run of Pi exit with `code`, for CI. An interactive session is not affected. */
export function setExitStatus(ctx: Pick<ExtensionContext, "mode">, code: number): void {
  if (code !== 0 && (ctx.mode === "print" || ctx.mode === "json")) process.exitCode = code;
}

// Pi redirects process.stdout to standard error, so write to the descriptor, which may be a full non-blocking pipe.
async function writeAll(descriptor: number, text: string): Promise<void> {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE") return;
      if (code !== "EAGAIN") throw error;
      await sleep(5);
    }
  }
}
