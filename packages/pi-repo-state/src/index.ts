import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerIterLine } from "./inject.ts";
import { registerRepoStateTool } from "./tool.ts";

export default function repoState(pi: ExtensionAPI): void {
  registerRepoStateTool(pi);
  if (process.env.PI_REPO_STATE_INJECT?.trim().toLowerCase() !== "off") registerIterLine(pi);
}
