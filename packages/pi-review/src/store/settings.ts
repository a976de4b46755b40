import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { mergeLayers, readLayers } from "pi-workbench-core/settings";
import { type Static, Type } from "typebox";

const NOT_BLANK = "\\S";
const MAX_SECONDS = 86_400;

const model = Type.Optional(Type.String({ pattern: NOT_BLANK, expected: "a model, as for pi --model" }));

const SCHEMA = Type.Object({
  verifyCommand: Type.Optional(Type.String({ pattern: NOT_BLANK, expected: "a shell command" })),
  verifyTimeoutSeconds: Type.Number({
    exclusiveMinimum: 0,
    maximum: MAX_SECONDS,
    default: 600,
    expected: `a number of seconds above 0 and at most ${MAX_SECONDS}`,
  }),
  maxAgents: Type.Optional(Type.Integer({ minimum: 1 })),
  models: Type.Object({ finder: model, verifier: model }),
});

export type ReviewSettings = Static<typeof SCHEMA>;

/** The user's settings, then a trusted project's. A value that is not valid is left out, with a warning. */
export function loadSettings(ctx: Pick<ExtensionContext, "cwd" | "isProjectTrusted">): {
  settings: ReviewSettings;
  warnings: string[];
} {
  const layers = readLayers(ctx, "review", SCHEMA);
  const problems = layers.flatMap((layer) => layer.problems);
  const warnings = problems.map(({ kind, message }) => (kind === "untrusted" ? message : `${message} It is ignored.`));
  return { settings: mergeLayers(SCHEMA, layers), warnings };
}
