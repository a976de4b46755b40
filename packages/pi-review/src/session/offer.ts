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
