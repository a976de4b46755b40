// Where there is nothing to analyse, the answer is one sentence. A script still needs Fallow's own exit status:
// a trace of a file that is not there fails, as does a gate whose baseline is missing.
import { optionValue } from "../commands/arguments.ts";
import type { CheckedCall } from "../commands/request.ts";
import { probeRequest } from "./analyse.ts";
import { findConfigFile, recordScope } from "./examine.ts";
import { FAILED_RUN } from "./invoke.ts";
import type { Runner } from "./runner.ts";

/** What Fallow reads besides scripts, and so what a gate may fail on. */
const OTHER_INPUT = /\.(?:css|s[ac]ss|less|html|graphql|gql)$|(?:^|\/)package\.json$/;

/** Writes nothing to the project, not even a cache. */
export async function statusWithoutSources(runner: Runner, request: CheckedCall, signal: AbortSignal): Promise<number> {
  if (await isSureToPass(request)) return 0;
  const invocations = request.invocations.map((words) =>
    uncached(words.map((word) => (word === "--yes" ? "--dry-run" : word))),
  );
  return probeRequest(runner, { ...request, args: uncached(request.args), invocations }, { signal }).then(
    ({ run }) => run.exitCode,
    () => FAILED_RUN,
  );
}

function uncached(words: readonly string[]): string[] {
  return words.includes("--no-cache") ? [...words] : [...words, "--no-cache"];
}

// The two calls that a newcomer tries first should not download Fallow.
async function isSureToPass(request: CheckedCall): Promise<boolean> {
  const { command, args, options } = request;
  if (args.length > 0 || findConfigFile(request)) return false;
  if (command !== "pr") return command === "issues";
  const { narrowedTo: changed } = await recordScope(request, optionValue(options, "--base") ?? "");
  return changed?.every((path) => !OTHER_INPUT.test(path)) ?? false;
}
