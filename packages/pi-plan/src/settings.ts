import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { splitArguments } from "pi-workbench-core/host";
import { mergeLayers, readLayers, type SettingsProblem } from "pi-workbench-core/settings";
import { type Static, type TNumber, Type } from "typebox";

const NOT_BLANK = "\\S";
const MAX_SECONDS = 86_400;

function seconds(byDefault: number): TNumber {
  const expected = `a number of seconds above 0 and at most ${MAX_SECONDS}`;
  return Type.Number({ exclusiveMinimum: 0, maximum: MAX_SECONDS, default: byDefault, expected });
}

function isSingleCommand(line: string): boolean {
  return !splitArguments(line).some((word) => /^(?:[|&;<>]+|)$/.test(word));
}

const SCHEMA = Type.Object({
  /** Tool names, in which `*` stands for any text. */
  readOnlyTools: Type.Array(Type.String({ pattern: NOT_BLANK }), { default: [], expected: "a list of tool names" }),
  /** The first words of shell commands. */
  readOnlyCommands: Type.Array(Type.Refine(Type.String({ pattern: NOT_BLANK }), isSingleCommand), {
    default: [],
    expected: "a list of single commands, without pipes, redirections or unclosed quotes",
  }),
  trialRuns: Type.Union([Type.Literal("ask"), Type.Literal("always"), Type.Literal("off")], {
    default: "ask",
    expected: '"ask", "always" or "off"',
  }),
  planDirectory: Type.String({ pattern: NOT_BLANK, default: ".agents/plans", expected: "the path of a folder" }),
  implementModel: Type.Optional(Type.String({ pattern: NOT_BLANK, expected: "a model, as provider/id" })),
  verifyCommand: Type.Optional(Type.String({ pattern: NOT_BLANK, expected: "a shell command" })),
  verifyTimeoutSeconds: seconds(30 * 60),
  /** Has the flow's review try to reproduce each finding. */
  prove: Type.Boolean({ default: false, expected: "true or false" }),
  reviewIdleSeconds: seconds(3 * 60),
  reviewLimitSeconds: seconds(20 * 60),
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

export function describeProblem({ kind, message }: SettingsProblem): string {
  return kind === "untrusted" ? `pi-plan: ${message}` : `pi-plan: ${message} The whole file is ignored.`;
}
