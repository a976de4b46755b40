import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { isChildAgent, joinWorkbench, lazy, onRequestMessages } from "pi-workbench-core/entry";
import { registerRepoStateTool } from "./tool.ts";

const loadIterMessages = lazy(() => import("./iter-messages.ts"));
const loadWorkbenchPart = lazy(async () => (await import("./workbench.ts")).WORKBENCH_PART);

export default function repoState(pi: ExtensionAPI): void {
  registerRepoStateTool(pi);
  joinWorkbench(pi, { name: "pi-repo-state", url: import.meta.url, load: loadWorkbenchPart });
  if (isChildAgent() || process.env.PI_REPO_STATE_INJECT?.trim().toLowerCase() === "off") return;
  onRequestMessages(pi, async (messages, ctx) => (await loadIterMessages()).withIterLines(pi, messages, ctx));
}
