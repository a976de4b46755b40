import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { mergeLayers, readLayers, type SettingsLayer } from "pi-workbench-core/settings";
import { type Static, type TOptional, type TString, Type } from "typebox";

const NOT_BLANK = "\\S";
const MAX_SECONDS = 86_400;

function model(description: string): TOptional<TString> {
  return Type.Optional(Type.String({ pattern: NOT_BLANK, expected: "a model, as for pi --model", description }));
}

export const SCHEMA = Type.Object({
  verifyCommand: Type.Optional(
    Type.String({
      pattern: NOT_BLANK,
      expected: "a shell command",
      description: "The check, in place of a detected one. It serves pi-plan too.",
    }),
  ),
  verifyTimeoutSeconds: Type.Number({
    exclusiveMinimum: 0,
    maximum: MAX_SECONDS,
    default: 600,
    expected: `a number of seconds above 0 and at most ${MAX_SECONDS}`,
    description: "The limit on each run of the check or of a reproduction.",
  }),
  maxAgents: Type.Optional(
    Type.Integer({ minimum: 1, description: "The ceiling on the agents of one review or clean-up." }),
  ),
  models: Type.Object({
    finder: model("Looks for defects, in place of your model."),
    verifier: model("Judges each finding, in place of your model."),
  }),
});

export type ReviewSettings = Static<typeof SCHEMA>;

/** The user's settings, then a trusted project's. A value that is not valid is left out, with a warning. */
export function loadSettings(ctx: Pick<ExtensionContext, "cwd" | "isProjectTrusted">): {
  settings: ReviewSettings;
  warnings: string[];
} {
  const layers = readLayers(ctx, "review", SCHEMA);
  return { settings: mergeLayers(SCHEMA, layers), warnings: warningsOf(layers) };
}

export function warningsOf(layers: readonly SettingsLayer[]): string[] {
  const problems = layers.flatMap((layer) => layer.problems);
  return problems.map(({ kind, message }) => (kind === "untrusted" ? message : `${message} It is ignored.`));
}
