import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { addsToolsInPlace, reusesPrefix } from "../agents/caching.ts";
import type { ReviewSession } from "./state.ts";

/**
 * Switches tools on in mid-session. Where declaring them would rewrite the start of the conversation, which loses the
 * cache and the model's reasoning, they stay undeclared, and the agent writes its report in its answer.
 */
export function offerTools({ pi, undeclared }: ReviewSession, ctx: ExtensionContext, names: string[]): void {
  const active = pi.getActiveTools();
  const missing = names.filter((name) => !active.includes(name));
  if (missing.length === 0) return;
  const hasBegun = ctx.sessionManager
    .getBranch()
    .some((entry) => entry.type === "message" && entry.message.role === "assistant");
  const wouldRewrite = hasBegun && reusesPrefix(ctx.model) && !addsToolsInPlace(ctx.model);
  const known = pi.getAllTools().map(({ name }) => name);
  for (const name of missing) if (wouldRewrite || !known.includes(name)) undeclared.add(name);
  pi.setActiveTools([...active, ...missing]);
}

export function withdrawTools({ pi, undeclared }: ReviewSession, names: string[]): void {
  pi.setActiveTools(pi.getActiveTools().filter((name) => !names.includes(name)));
  for (const name of names) undeclared.delete(name);
}

/**
 * Pi records a withdrawal only with the next request. So a session that is reopened before one comes back with the
 * undeclared tools active, and would declare them.
 */
export function withdrawRestored(session: ReviewSession, ctx: ExtensionContext, names: string[]): void {
  if (!reusesPrefix(ctx.model) || addsToolsInPlace(ctx.model)) return;
  const messages = ctx.sessionManager.getBranch().flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
  const firstAnswer = messages.findIndex(({ role }) => role === "assistant");
  if (firstAnswer === -1) return;
  const addedLater = messages
    .slice(firstAnswer)
    .flatMap((message) => (message.role === "system" ? (message.toolsAdded ?? []) : []))
    .map(({ name }) => name);
  withdrawTools(
    session,
    names.filter((name) => addedLater.includes(name)),
  );
}
