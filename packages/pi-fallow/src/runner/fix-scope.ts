import type { Request } from "../commands/request.ts";
import type { Runner, RunSettings } from "./runner.ts";

const NARROWING = ["--changed-since", "--base", "--workspace", "--changed-workspaces", "--diff-file"];

/** The option that limits a fix to a part of the project, if this is a fix and has one. */
export function fixScopeOf({ invocations: [words = []] }: Request): string | undefined {
  return words[0] === "fix" ? words.find((word) => NARROWING.includes(word)) : undefined;
}

/** Fallow 3.21 takes these options without a word, and then fixes the whole project. */
export async function requireScopedFixes(runner: Runner, option: string, settings: RunSettings): Promise<void> {
  const version = await runner.version(settings);
  if (version && version.localeCompare("3.54.0", "en", { numeric: true }) >= 0) return;
  throw new Error(
    `Nothing was changed: Fallow ${version ?? "(version unknown)"} may ignore ${option} and fix the whole project. Use Fallow 3.54 or later, or leave ${option} out to fix everything.`,
  );
}
