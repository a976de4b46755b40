import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { countOf, oneLine, plainText } from "pi-workbench-core/host";
import type { ToolCall } from "pi-workbench-core/protocol";
import type { Objection } from "./ruling.ts";

export type Permission = "once" | "always" | "denied";

const MAX_SHOWN_LINES = 16;
const MAX_SHOWN_LENGTH = 1200;

function commandOf({ toolName, input }: ToolCall): string | undefined {
  const isShell = toolName === "bash" || toolName === "powershell";
  return isShell && typeof input.command === "string" ? input.command : undefined;
}

/** What "for the rest of planning" covers: one exact shell command, or any other tool as a whole. */
export function permissionKey(call: ToolCall): string {
  const command = commandOf(call);
  return command === undefined ? call.toolName : `${call.toolName} ${command}`;
}

/** The reason, and the offending part of a command that has several. */
export function explain({ reason, part }: Objection, call: ToolCall): string {
  const isWhole = part === undefined || part === commandOf(call)?.trim();
  return `${oneLine(reason, 300)}${isWhole ? "" : `, in \`${oneLine(part, 200)}\``}`;
}

export async function askPermission(call: ToolCall, objection: Objection, ctx: ExtensionContext): Promise<Permission> {
  const command = commandOf(call);
  const title = [
    `Plan mode: allow this ${command === undefined ? `${oneLine(call.toolName)} call` : "command"}?`,
    excerpt(command ?? JSON.stringify(call.input)),
    `It may have side effects: ${explain(objection, call)}.`,
  ].join("\n\n");
  const choices = new Map<string, Permission>([["Allow once", "once"]]);
  if (!objection.asksEveryTime) {
    choices.set(`Allow this ${command === undefined ? "tool" : "exact command"} for the rest of planning`, "always");
  }
  choices.set("Deny", "denied");
  const choice = await ctx.ui.select(title, [...choices.keys()], { signal: ctx.signal });
  return choices.get(choice ?? "") ?? "denied";
}

function excerpt(text: string): string {
  const shown = text.slice(0, MAX_SHOWN_LENGTH).split("\n").slice(0, MAX_SHOWN_LINES).join("\n");
  const omitted = text.length - shown.length;
  const note = omitted > 0 ? `\n… and ${countOf(omitted, "more character")}, not shown here` : "";
  return plainText(shown + note).replace(/^/gm, "  ");
}
