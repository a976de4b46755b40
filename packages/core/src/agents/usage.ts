import type { Usage } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const NOTHING = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export const NO_USAGE: Usage = { ...NOTHING, totalTokens: 0, cost: { ...NOTHING, total: 0 } };

export function addUsage(first: Usage, second: Usage): Usage {
  const sum = (a: typeof NOTHING, b: typeof NOTHING): typeof NOTHING => ({
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  });
  return {
    ...sum(first, second),
    totalTokens: first.totalTokens + second.totalTokens,
    cost: { ...sum(first.cost, second.cost), total: first.cost.total + second.cost.total },
  };
}

/** Adds to the session's totals what no tool result carries. Older hosts have no way to. */
export function recordUsage(pi: ExtensionAPI, { model }: Pick<ExtensionContext, "model">, usage: Usage): void {
  if (!model || usage.totalTokens === 0 || typeof pi.appendUsage !== "function") return;
  pi.appendUsage({ kind: "subagent", provider: model.provider, model: model.id, usage });
}
