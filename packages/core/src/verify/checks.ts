import { realpath } from "node:fs/promises";
import type { ProjectContext } from "../host/trust.ts";
import { shellVerification, type VerificationCommand } from "./command.ts";
import { findProjects } from "./projects.ts";
import { type Survey, select } from "./select.ts";
import { type CheckOwner, readCheckSettings } from "./setting.ts";

/** The checks for one piece of work. Plain JSON, so that it can be stored. */
export interface Checks {
  /** `setting` is a command that the user gave. */
  source: "setting" | "detected" | "none";
  commands: VerificationCommand[];
  /** Changed source files that none of the commands vouches for. */
  uncovered: string[];
  /** Sentences about settings and manifests that could not be used. */
  warnings: string[];
  /** From either package's settings. */
  timeoutSeconds?: number;
  /** What `checksFor` chooses from. */
  survey: Survey;
}

export interface CheckRequest {
  owner: CheckOwner;
  /** The top of the repository. */
  root: string;
  /** Paths from `root`. Without any, the checks are those of the project around `ctx.cwd`. */
  changed?: readonly string[];
}

/** `verifyCommand` from either package's settings, or else what the detectors find for the changed files. */
export async function chooseChecks(ctx: ProjectContext, request: CheckRequest): Promise<Checks> {
  const { verifyCommand, verifyTimeoutSeconds, warnings } = readCheckSettings(ctx, request.owner);
  const root = await realpath(request.root);
  const cwd = await realpath(ctx.cwd);
  const survey = { root, cwd, projects: verifyCommand ? [] : await findProjects(root) };
  const none: Checks = {
    source: "none",
    commands: [],
    uncovered: [],
    warnings,
    timeoutSeconds: verifyTimeoutSeconds,
    survey,
  };
  return verifyCommand ? withUsersCommand(none, verifyCommand) : checksFor(none, request.changed ?? []);
}

/** Chooses again for other files. It reads nothing, so an agent's edits cannot have removed or replaced a check. */
export function checksFor(checks: Checks, changed: readonly string[]): Checks {
  if (checks.source === "setting") return checks;
  const { commands, uncovered, problems } = select(checks.survey, changed);
  const warnings = [...new Set([...checks.warnings, ...problems])];
  return { ...checks, source: commands.length > 0 ? "detected" : "none", commands, uncovered, warnings };
}

export function withUsersCommand(checks: Checks, line: string): Checks {
  return { ...checks, source: "setting", commands: [shellVerification(line, checks.survey.cwd)], uncovered: [] };
}
