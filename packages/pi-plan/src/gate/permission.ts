import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { countOf, joinArguments, oneLine, plainText } from "pi-workbench-core/host";
import type { ToolCall } from "pi-workbench-core/protocol";
import { choose } from "pi-workbench-core/ui";
import type { Objection } from "./ruling.ts";

export type Permission =
  | { kind: "once" | "always" | "trial" | "trials" }
  | { kind: "prefix"; prefix: string[] }
  | { kind: "denied"; why?: string | undefined };

/** The choices that only some calls have. */
export interface Offers {
  prefix: string[] | undefined;
  trial: boolean;
}

interface Question {
  title: string;
  subject: string;
  reason: string;
}

const DENIED: Permission = { kind: "denied" };
const SAY_WHY = "Deny, and say why";

const MAX_SHORT_LENGTH = 75;
const FIXED_LIMITS = { lines: 16, characters: 1200 };
const SCROLLING_LIMITS = { lines: 300, characters: 20_000 };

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

export async function askPermission(
  call: ToolCall,
  doubt: Objection,
  offers: Offers,
  ctx: ExtensionContext,
): Promise<Permission> {
  const command = commandOf(call);
  const question: Question = {
    title: `Plan mode: allow this ${command === undefined ? `${oneLine(call.toolName)} call` : "command"}?`,
    subject: command ?? JSON.stringify(call.input),
    reason: `It may have side effects: ${explain(doubt, call)}.`,
  };
  const choices = new Map<string, Permission>([["Allow once", { kind: "once" }]]);
  if (!doubt.asksEveryTime) {
    const what = command === undefined ? "tool" : "exact command";
    choices.set(`Allow this ${what} for the rest of planning`, { kind: "always" });
  }
  // Always in this place, so that the keys which deny one call never allow the next.
  choices.set("Deny", DENIED).set(SAY_WHY, DENIED);
  if (offers.prefix) {
    const { prefix } = offers;
    const label = `Allow this prefix for the rest of planning: ${oneLine(joinArguments(prefix), 60)}`;
    choices.set(label, { kind: "prefix", prefix });
  }
  if (offers.trial) {
    choices.set("Trial run in a throw-away view, once (keeps nothing, no network)", { kind: "trial" });
    choices.set("Trial runs in a throw-away view for the rest of planning", { kind: "trials" });
  }

  const choice = await pick(question, [...choices.keys()], ctx);
  if (choice !== SAY_WHY) return choices.get(choice ?? "") ?? DENIED;
  const why = await ctx.ui.input("Tell the agent why, or what to do instead", undefined, { signal: ctx.signal });
  return { kind: "denied", why: why?.trim() };
}

function pick(
  { title, subject, reason }: Question,
  choices: string[],
  ctx: ExtensionContext,
): Promise<string | undefined> {
  const isLong = subject.includes("\n") || subject.length > MAX_SHORT_LENGTH;
  // Pi's own dialog does not scroll, and on a small screen would push a long command out of sight.
  if (ctx.mode === "tui" && isLong) {
    const lines = [...excerpt(subject, SCROLLING_LIMITS).split("\n"), { text: reason, colour: "warning" as const }];
    return choose(ctx, { title, lines, choices });
  }
  return ctx.ui.select([title, excerpt(subject, FIXED_LIMITS), reason].join("\n\n"), choices, { signal: ctx.signal });
}

function excerpt(text: string, limits: typeof FIXED_LIMITS): string {
  const shown = text.slice(0, limits.characters).split("\n").slice(0, limits.lines).join("\n");
  const omitted = text.length - shown.length;
  const note = omitted > 0 ? `\n… and ${countOf(omitted, "more character")}, not shown here` : "";
  return plainText(shown + note).replace(/^/gm, "  ");
}
