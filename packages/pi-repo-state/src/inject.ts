import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { lazy } from "pi-workbench-core/entry";
import { onRequestMessages } from "pi-workbench-core/host/request-messages";

const loadIterLine = lazy(() => import("./iter-line.ts"));

/** Appends the `[iter]` line to the first model call of each request. It is only ever in that call's copy of the messages. */
export function registerIterLine(pi: ExtensionAPI): void {
  let line: Promise<string | undefined> | undefined;

  pi.on("before_agent_start", (_event, { cwd }) => {
    if (!process.env.GIT_DIR && !(existsSync(cwd) && hasGitAbove(realpathSync(cwd)))) return;
    // Git runs while Pi prepares the request. A fault here must not cost the user their prompt.
    line = loadIterLine()
      .then(({ iterLine }) => iterLine(cwd))
      .catch(() => undefined);
  });
  pi.on("message_end", ({ message }) => {
    // After a provider error Pi retries, and that is still the first call.
    if (message.role === "assistant" && message.stopReason !== "error") line = undefined;
  });
  pi.on("agent_settled", () => {
    line = undefined;
  });
  onRequestMessages(pi, async (messages) => {
    const text = await line;
    return text ? [...messages, { role: "user", content: [{ type: "text", text }], timestamp: Date.now() }] : undefined;
  });
}

/** Spares a prompt outside any repository the loading and the processes. */
function hasGitAbove(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && hasGitAbove(dirname(folder)));
}
