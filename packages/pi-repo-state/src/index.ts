import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isChildAgent, lazy, onRequestMessages } from "pi-workbench-core/entry";
import { registerRepoStateTool } from "./tool.ts";

const loadIterMessages = lazy(() => import("./iter-messages.ts"));

export default function repoState(pi: ExtensionAPI): void {
  registerRepoStateTool(pi);
  if (isChildAgent() || process.env.PI_REPO_STATE_INJECT?.trim().toLowerCase() === "off") return;
  onRequestMessages(pi, async (messages, ctx) => (await loadIterMessages()).withIterLines(pi, messages, ctx));
}
