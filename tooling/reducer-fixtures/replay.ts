import { rmSync } from "node:fs";
import { createBashToolDefinition, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import { reduceBashResult } from "../../packages/pi-io-tools/src/reducer/index.ts";
import type { BashToolResultEvent } from "../../packages/pi-io-tools/src/reducer/pi-result.ts";
import { resolveSettings } from "../../packages/pi-io-tools/src/settings/resolve.ts";
import { onCleanUp } from "../testkit/index.ts";

/** The event that Pi's own `bash` tool gives for a command that printed `output` and ended with `status`. */
export async function piEventFor(
  output: string | Buffer,
  status = "",
  command = "replay",
): Promise<BashToolResultEvent> {
  const seconds = /timed out after (\d+)/.exec(status)?.[1];
  const bash = createBashToolDefinition(process.cwd(), {
    exposeSessionEnvironment: false,
    operations: {
      async exec(_command, _cwd, { onData }) {
        const bytes = Buffer.from(output);
        for (let start = 0; start < bytes.length; start += 65_536) onData(bytes.subarray(start, start + 65_536));
        if (seconds) throw new Error(`timeout:${seconds}`);
        return { exitCode: Number(/code (\d+)/.exec(status)?.[1] ?? 0) };
      },
    },
  });
  const result = await bash
    .execute("call", { command }, undefined, undefined, undefined as never)
    .catch((error: Error) => ({ content: [{ type: "text" as const, text: error.message }], details: undefined }));
  const event: BashToolResultEvent = {
    type: "tool_result",
    toolName: "bash",
    toolCallId: "call",
    input: { command },
    ...result,
    isError: status !== "",
  };
  const saved = /Full output: (.*pi-bash-\w+\.log)\]/.exec(textOf(event) ?? "")?.[1];
  if (saved) onCleanUp(() => rmSync(saved, { force: true }));
  return event;
}

export function textOf(result: { content?: BashToolResultEvent["content"] } | undefined): string | undefined {
  return result?.content?.map((part) => (part.type === "text" ? part.text : "")).join("");
}

/** What the reducer puts in the event's place, with `overrides` as the `shellReducer` settings. */
export async function reduceEvent(
  event: BashToolResultEvent,
  overrides: object = {},
  session = "session",
): Promise<string | undefined> {
  const { shellReducer, problems } = resolveSettings([
    { path: "overrides", overrides: { shellReducer: overrides }, problems: [] },
  ]);
  if (!shellReducer) throw new Error(problems.join("\n"));
  const ctx = { sessionManager: { getSessionId: () => session } } as ExtensionContext;
  return textOf(await reduceBashResult(event, ctx, shellReducer));
}
