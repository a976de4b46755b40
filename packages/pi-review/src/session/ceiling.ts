import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { countOf } from "pi-workbench-core/host/text";
import { CancelledError } from "pi-workbench-core/ui";
import type { Chunk } from "../scope/chunks.ts";
import { loadSettings } from "../store/settings.ts";
import type { Audience } from "./state.ts";

/** The finders that a run is about to start. How many verifiers follow depends on what they find. */
export interface Demand {
  chunks: Chunk[];
  findersForChunk: number;
  /** Those whose answers are already in hand. */
  finished?: number;
}

const USUAL_CEILING = 60;
const CHARACTERS_PER_TOKEN = 4;
// Pi's system prompt, the tools and a finder's instructions.
const TOKENS_BESIDE_DIFF = 3000;
const ADVICE = "Name fewer paths, lower the effort, or raise maxAgents in review/settings.json.";

/** The most agents that one run may start. With no setting there is none outside a terminal, as scripts have relied on. */
export function ceilingOf(ctx: ExtensionContext): number | undefined {
  return loadSettings(ctx).settings.maxAgents ?? (ctx.mode === "tui" ? USUAL_CEILING : undefined);
}

/** Settles the ceiling before anything is spent. Throws when the run is not to start. */
export async function agreeCeiling({ session, ctx, warn }: Audience, demand: Demand): Promise<number | undefined> {
  const ceiling = ceilingOf(ctx);
  const finders = demand.chunks.length * demand.findersForChunk - (demand.finished ?? 0);
  if (finders <= (ceiling ?? USUAL_CEILING)) return ceiling;

  const need = `This needs ${countOf(finders, "agent")} before any finding is verified, and ${estimate(ctx, demand, finders)}.`;
  if (ceiling === undefined) {
    await warn(`${need} To stop runs of more than ${USUAL_CEILING} agents, set maxAgents in review/settings.json.`);
    return undefined;
  }
  if (ctx.mode !== "tui") throw new Error(`${need} maxAgents is ${ceiling}, so nothing was started. ${ADVICE}`);
  const question = `${need} Up to ${ceiling} more may then verify the findings.\n\nOtherwise: ${ADVICE}`;
  const title = `Go past the ceiling of ${countOf(ceiling, "agent")}?`;
  if (await ctx.ui.confirm(title, question, { signal: session.closed })) return finders + ceiling;
  throw new CancelledError("The user chose not to go past the ceiling.");
}

function estimate(ctx: ExtensionContext, { chunks }: Demand, finders: number): string {
  const characters = chunks.reduce((sum, { text }) => sum + text.length, 0);
  const tokens = finders * (characters / chunks.length / CHARACTERS_PER_TOKEN + TOKENS_BESIDE_DIFF);
  const rounded = Number(tokens.toPrecision(2)).toLocaleString("en");
  // A model of the finders' own has a price of its own.
  const price = loadSettings(ctx).settings.models.finder ? 0 : (ctx.model?.cost.input ?? 0);
  const dollars = price > 0 ? ` ($${((tokens * price) / 1e6).toFixed(2)} without caching)` : "";
  return `their first requests alone hold about ${rounded} tokens${dollars}`;
}
