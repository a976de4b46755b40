import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { workbenchMembers } from "pi-workbench-core/entry";
import { messageOf, showOutput } from "pi-workbench-core/host";
import { editSettings, parseScope } from "pi-workbench-core/workbench";
import { OUTPUT_TYPE } from "../files/locations.ts";

/** `/io-tools-settings [global|project]`: `/workbench settings`, at this package. */
export async function editOwnSettings(pi: ExtensionAPI, ctx: ExtensionCommandContext, args: string): Promise<void> {
  try {
    const scope = parseScope(args.trim(), "Usage: /io-tools-settings [global|project]");
    const members = workbenchMembers(pi.events);
    await editSettings(pi, ctx, { members, scope, name: "pi-io-tools", outputType: OUTPUT_TYPE });
  } catch (error) {
    await showOutput(pi, ctx, { type: OUTPUT_TYPE, level: "error", text: messageOf(error) });
  }
}
