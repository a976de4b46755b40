import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { oneLine } from "pi-workbench-core/host";
import { LEVELS } from "../mode/level-file.ts";
import type { PlanSettings } from "../settings.ts";
import type { ModelChoice, ThinkingLevel } from "../state.ts";

/** Reads `provider/id` or `id`, either with an optional `:level`. Throws unless it names one model that can be used. */
export function findImplementModel({ implementModel }: PlanSettings, ctx: ExtensionContext): ModelChoice | undefined {
  if (!implementModel) return undefined;
  const level = LEVELS.find((each) => implementModel.endsWith(`:${each}`)) as ThinkingLevel | undefined;
  const name = level ? implementModel.slice(0, -level.length - 1) : implementModel;
  const usable = ctx.modelRegistry.getAvailable();
  const qualified = usable.find(({ provider, id }) => `${provider}/${id}` === name);
  const [model, ...others] = qualified ? [qualified] : usable.filter(({ id }) => id === name);
  if (model && others.length === 0) return { provider: model.provider, id: model.id, level };
  const problem = model ? "is a model of several providers" : "is no model that Pi has a key for";
  throw new Error(
    `implementModel "${oneLine(implementModel, 100)}" ${problem}. Give it as provider/id, from \`pi --list-models\`. The plan is still waiting for approval.`,
  );
}
