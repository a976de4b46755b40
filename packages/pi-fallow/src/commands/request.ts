import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { chooseBase, detectBase, gitOutput, listBranches, staleBaseWarning } from "pi-workbench-core/git";
import { joinArguments, messageOf } from "pi-workbench-core/host";
import type { CommandName } from "../tool.ts";
import { type Option, optionValue, parseArguments, toWords } from "./arguments.ts";
import { noArtifactNamed } from "./coverage-advice.ts";
import { ONLY_FOR, UNFOLD } from "./flags.ts";
import { operandsFor, traceTarget, withResolvedPath } from "./operands.ts";
import { specOf } from "./registry.ts";
import { assertHasSources } from "./sources.ts";

/** A command as the user or the model gave it. */
export interface FallowCall {
  command: CommandName;
  args: readonly string[];
}

/** A call that has passed the allowlist. */
export interface CheckedCall extends FallowCall {
  cwd: string;
  /** What the paths in the report are relative to. */
  root: string;
  /** With the defaults. */
  options: Option[];
  /** The files and folders that the findings are limited to. Absolute. */
  scopePaths: string[];
  /** Fallow's arguments: two lists for `issues`, which run at once, and otherwise one. */
  invocations: string[][];
  /** The child's whole environment, where it must not be ours. */
  env?: NodeJS.ProcessEnv;
}

/** Throws, with the reason, for anything that is not allowed. */
export async function buildRequest(call: FallowCall, cwd: string, { needsSources = true } = {}): Promise<CheckedCall> {
  const { command } = call;
  const { options, operands: typed, refusals } = parseArguments(command, call.args);
  const root = resolve(cwd, optionValue(options, "--root") ?? ".");
  // Operands after a refused flag were not read, so only their absence is not worth reporting first.
  if (refusals[0] && typed.length === 0) throw new Error(refusals[0]);
  const operands = traceTarget({ command, words: typed, root }, options) ?? operandsFor(command, typed, root);
  if (refusals[0]) throw new Error(refusals[0]);
  const resolved = options.filter(({ name }) => name !== "--path").map((option) => withResolvedPath(option, root));
  if (needsSources && !specOf(command).ignoresProject && operands[0] !== "status") {
    await assertHasSources(root).catch(async (nothing) => {
      if (await hasItsInputs(command, options, { cwd, root })) throw nothing;
    });
  }
  const withDefaults = [...(await defaultOptions(command, options, root)), ...resolved];
  const invocation = (prefix: readonly string[], without?: ReadonlyMap<string, unknown>): string[] => [
    ...prefix,
    ...operands,
    ...toWords(withDefaults.filter(({ name }) => name !== UNFOLD && !without?.has(name))),
  ];
  const invocations =
    command === "issues"
      ? [invocation([], ONLY_FOR.security), invocation(["security"], ONLY_FOR.combined)]
      : [invocation(specOf(command).prefix)];
  const files = withDefaults.flatMap(({ name, value = "" }) => (name === "--file" ? resolve(root, value) : []));
  const scopePaths = specOf(command).operand === "scope" ? [...operands, ...files] : [];
  return { command, args: call.args, cwd, root, options: withDefaults, scopePaths, invocations };
}

export function describeCall({ command, args }: FallowCall): string {
  return joinArguments([command, ...args]);
}

/** A gate that lacks its base or its configuration must go on to fail, as when CI has checked nothing out. */
async function hasItsInputs(
  command: CommandName,
  given: Option[],
  { cwd, root }: Pick<CheckedCall, "cwd" | "root">,
): Promise<boolean> {
  const config = optionValue(given, "--config");
  if (config && !existsSync(resolve(cwd, config))) return false;
  const named = optionValue(given, "--base", "--changed-since");
  if (!named && !["pr", "audit", "check-changed"].includes(command)) return true;
  const base = named ? gitOutput(root, ["rev-parse", "--verify", "--end-of-options", named]) : detectBase(root);
  return base.then(Boolean, () => false);
}

async function defaultOptions(command: CommandName, given: Option[], root: string): Promise<Option[]> {
  if (command === "coverage-analyze" && !optionValue(given, "--runtime-coverage")) throw noArtifactNamed(root);
  if (command === "audit" || command === "decision-surface") return insteadOfStaleBase(given, root);
  if (command === "check-changed") return baseUnlessGiven("--changed-since", given, root);
  if (command !== "pr") return [];
  const gate = optionValue(given, "--gate") ? [] : [{ name: "--gate", value: "new-only" }];
  return [...(await baseUnlessGiven("--base", given, root)), ...gate];
}

async function baseUnlessGiven(name: string, given: Option[], root: string): Promise<Option[]> {
  if (optionValue(given, "--base", "--changed-since")) return [];
  const value = await detectBase(root).catch((cause) => {
    throw new Error(
      `No base branch was found in ${root}: ${messageOf(cause)}. Mend that, or name one with ${name} REF.`,
      { cause },
    );
  });
  if (value) return [{ name, value }];
  throw new Error(
    `No base branch was found in ${root}: it needs a remote's default branch, main, master, trunk or develop. Name one with ${name} REF.`,
  );
}

/** Left to itself, Fallow takes the branch's upstream or else `origin`, which may be a stale fork. */
async function insteadOfStaleBase(given: Option[], root: string): Promise<Option[]> {
  const isChosen = given.some(({ name }) => ["--base", "--changed-since", "--staged"].includes(name));
  if (isChosen || process.env.FALLOW_AUDIT_BASE) return [];
  try {
    const upstream = await gitOutput(root, ["rev-parse", "--abbrev-ref", "@{upstream}"]).catch(() => "");
    const fallowsChoice = upstream.trim() || chooseBase(await listBranches(root));
    const value = fallowsChoice && (await staleBaseWarning(root, fallowsChoice)) && (await detectBase(root));
    return value ? [{ name: "--base", value }] : [];
  } catch {
    // Fallow says what is wrong with the repository.
    return [];
  }
}
