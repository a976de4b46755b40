import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { splitArguments } from "pi-workbench-core/host";
import { mergeLayers, readLayers, type SettingsProblem } from "pi-workbench-core/settings";
import { type Static, type TNumber, type TOptional, type TString, Type } from "typebox";

const NOT_BLANK = "\\S";
const MAX_SECONDS = 86_400;

function seconds(byDefault: number, description: string): TNumber {
  const expected = `a number of seconds above 0 and at most ${MAX_SECONDS}`;
  return Type.Number({ exclusiveMinimum: 0, maximum: MAX_SECONDS, default: byDefault, expected, description });
}

function optionalText(expected: string, description: string): TOptional<TString> {
  return Type.Optional(Type.String({ pattern: NOT_BLANK, expected, description }));
}

function isSingleCommand(line: string): boolean {
  return !splitArguments(line).some((word) => /^(?:[|&;<>]+|)$/.test(word));
}

export const SCHEMA = Type.Object({
  trialRuns: Type.Union([Type.Literal("ask"), Type.Literal("always"), Type.Literal("off")], {
    default: "ask",
    expected: '"ask", "always" or "off"',
    description: "Whether a command in doubt runs in a throw-away view: as a choice, always, or never.",
  }),
  readOnlyTools: Type.Array(Type.String({ pattern: NOT_BLANK }), {
    default: [],
    expected: "a list of tool names",
    description: "Tools that run unasked; * stands for any text. Global and project lists add up.",
  }),
  readOnlyCommands: Type.Array(Type.Refine(Type.String({ pattern: NOT_BLANK }), isSingleCommand), {
    default: [],
    expected: "a list of single commands, without pipes, redirections or unclosed quotes",
    description: "The first words of commands that run unasked. Global and project lists add up.",
  }),
  planDirectory: Type.String({
    pattern: NOT_BLANK,
    default: ".agents/plans",
    expected: "the path of a folder",
    description: "Where plans are saved.",
  }),
  implementModel: optionalText(
    "a model, as provider/id",
    "Builds an approved plan, in place of the model that planned.",
  ),
  verifyCommand: optionalText("a shell command", "The check, in place of a detected one. It serves pi-review too."),
  verifyTimeoutSeconds: seconds(30 * 60, "A check that takes longer has failed."),
  prove: Type.Boolean({
    default: false,
    expected: "true or false",
    description: "Has the flow's review try to reproduce each finding.",
  }),
  reviewIdleSeconds: seconds(3 * 60, "The flow's review ends when no reviewer has done anything for this long."),
  reviewLimitSeconds: seconds(20 * 60, "The flow's review ends after this long in all."),
});

export type PlanSettings = Static<typeof SCHEMA>;

export interface LoadedSettings {
  settings: PlanSettings;
  /** Nothing in a file that has a problem counts. */
  problems: SettingsProblem[];
}

/** The user's settings, then a trusted project's. Lists add up; otherwise the project wins. */
export function loadSettings(ctx: Pick<ExtensionContext, "cwd" | "isProjectTrusted">): LoadedSettings {
  const layers = readLayers(ctx, "plan", SCHEMA);
  const sound = layers.filter(({ problems }) => problems.length === 0);
  return {
    settings: mergeLayers(SCHEMA, sound),
    problems: layers.flatMap(({ problems }) => problems),
  };
}

export function explainProblem({ kind, message }: SettingsProblem): string {
  return kind === "untrusted" ? message : `${message} The whole file is ignored.`;
}
