// What it costs to change the start of a request, which is where the tools are declared.
import type { Api, Model } from "@earendil-works/pi-ai";

interface ToolSupport {
  supportsMidConvoSystemMessages?: boolean;
  supportsMidConvoToolChanges?: boolean;
  supportsMidConvoToolAdditions?: boolean;
  supportsAdditionalTools?: boolean;
  supportsToolSearch?: boolean;
}

/** False only for a plain chat endpoint, which signs no reasoning and has no price for cached input. */
export function reusesPrefix(model: Model<Api> | undefined): boolean {
  return model?.api !== "openai-completions" || model.cost.cacheRead > 0;
}

/** Whether Pi can declare a new tool at the end of a request to this model. */
export function addsToolsInPlace(model: Model<Api> | undefined): boolean {
  const support = (model?.compat ?? {}) as ToolSupport;
  const ways = [
    support.supportsMidConvoToolChanges,
    support.supportsMidConvoToolAdditions,
    support.supportsAdditionalTools,
    support.supportsToolSearch,
  ];
  return support.supportsMidConvoSystemMessages === true && ways.includes(true);
}
