import { readdirSync } from "node:fs";
import { join } from "node:path";
import {
  type ModelRequest,
  messageText,
  type PiEvent,
  type RpcSession,
  writeFiles,
} from "pi-workbench-tooling/testkit";

export const fixture = (name: string) => join(import.meta.dirname, "fixtures", name);
export const bash = (command: string) => ({ tool: "bash", args: { command } });
export const writePlan = (content = "1. Add the greeting.", title = "Add greeting") => ({
  tool: "write_plan",
  args: { title, content },
});

export const configure = ({ agentDir }: { agentDir: string }, settings: object) =>
  writeFiles(agentDir, { "plan/settings.json": JSON.stringify(settings) });

export const toolNames = (request?: ModelRequest) => request?.tools?.map((tool) => tool.function.name) ?? [];
export const allText = (request?: ModelRequest) => request?.messages.map(messageText).join("\n") ?? "";
export const planFiles = (cwd: string) =>
  readdirSync(join(cwd, ".agents/plans")).map((name) => join(cwd, ".agents/plans", name));

export const uiRequests = (events: PiEvent[], method: string) =>
  events.filter((event) => event.type === "extension_ui_request" && event.method === method);

/** What the footer shows now under `key`. */
export const statusOf = (events: PiEvent[], key = "pi-plan:mode") =>
  uiRequests(events, "setStatus").findLast((event) => event.statusKey === key)?.statusText;

/** What a package's commands have shown. */
export const outputs = (events: PiEvent[], owner = "pi-plan") =>
  events.flatMap(({ type, entry }) => {
    const { customType, data } = (entry ?? {}) as { customType?: string; data: { text: string } };
    return type === "entry_appended" && customType === owner ? [data.text] : [];
  });

export async function stateOf(pi: RpcSession) {
  const { data } = await pi.send({ type: "get_state" });
  return data as { thinkingLevel: string; sessionFile: string; model: { id: string } };
}
