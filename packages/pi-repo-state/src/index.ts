import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerIterMessage } from "./iter-message.ts";
import { registerRepoStateTool } from "./tool.ts";

export default function repoState(pi: ExtensionAPI): void {
  registerRepoStateTool(pi);
  registerIterMessage(pi);
}
