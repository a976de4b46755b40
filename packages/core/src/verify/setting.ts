import { type Static, Type } from "typebox";
import type { ProjectContext } from "../host/trust.ts";
import { mergeLayers, readLayer, readLayers, type SettingsProblem, settingsPath } from "../settings/index.ts";
import { saveSetting } from "../settings/save.ts";

/** The settings folder of a package that runs checks. */
export type CheckOwner = "plan" | "review";

const SCHEMA = Type.Object({
  verifyCommand: Type.Optional(Type.String({ pattern: "\\S", expected: "a shell command" })),
  verifyTimeoutSeconds: Type.Optional(
    Type.Number({ exclusiveMinimum: 0, maximum: 86_400, expected: "a number of seconds above 0 and at most 86400" }),
  ),
});

/** What both packages' files say about the check. A project's file wins over a global one, and then the owner's. */
export function readCheckSettings(
  ctx: ProjectContext,
  owner: CheckOwner,
): Static<typeof SCHEMA> & { warnings: string[] } {
  const [ownGlobal, ownProject] = readLayers(ctx, owner, SCHEMA);
  const [otherGlobal, otherProject] = readLayers(ctx, owner === "plan" ? "review" : "plan", SCHEMA);
  // The owner reports on its own files.
  const problems = [...otherGlobal.problems, ...otherProject.problems].filter(concernsTheCheck);
  const settings = mergeLayers(SCHEMA, [otherGlobal, ownGlobal, otherProject, ownProject]);
  return { ...settings, warnings: problems.map(({ message }) => message) };
}

function concernsTheCheck(problem: SettingsProblem): boolean {
  return problem.kind !== "invalid" || Object.hasOwn(SCHEMA.properties, problem.key[0] ?? "");
}

/** Sets `verifyCommand` in the project's file, and keeps all else in it, comments too. Returns the file's path. */
export async function saveVerifyCommand(cwd: string, owner: CheckOwner, line: string): Promise<string> {
  const path = settingsPath("project", owner, cwd);
  const damage = readLayer(path, SCHEMA).problems.find(({ kind }) => kind === "unreadable");
  if (damage) throw new Error(damage.message);
  saveSetting(path, ["verifyCommand"], line);
  return path;
}
