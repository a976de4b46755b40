import { CancelledError } from "pi-workbench-core/ui";
import {
  askForCheck,
  askWhenFailing,
  type Checks,
  chooseChecks,
  describeChecks,
  describeFailingBefore,
  runChecks,
  type Verification,
} from "pi-workbench-core/verify";
import { type CommandRun, say, showProgress } from "./run.ts";

/** The project's checks, which are already running on the tree as it is. */
export interface StartedChecks {
  /** Chosen before any edit, so that a script which the agent adds cannot take a check's place. */
  checks: Checks;
  paths: string[];
  /** Waits for that run, and gives what is to happen if it failed. */
  beforeEdits(): ReturnType<typeof askWhenFailing>;
}

/** Chooses and names the checks for a change, and runs them once beside `work`. */
export async function withChecks<T>(
  run: CommandRun,
  { root, paths }: { root: string; paths: string[] },
  work: (started: StartedChecks) => Promise<T>,
): Promise<T> {
  const { ctx } = run;
  const checks = await askForCheck(ctx, await chooseChecks(ctx, { owner: "review", root, changed: paths }), "review");
  for (const warning of checks.warnings) await run.warn(warning);
  await say(run, { text: describeChecks(checks), level: checks.commands.length > 0 ? "info" : "warning" });
  if (checks.commands.length === 0) return work({ checks, paths, beforeEdits: async () => "go-on" });

  const stop = new AbortController();
  const signal = AbortSignal.any([run.signal, stop.signal]);
  let showLines: ((lines: string[]) => void) | undefined;
  const runAndTell = async (): Promise<Verification> => {
    const result = await runChecks(checks, { signal, onProgress: (lines) => showLines?.(lines) });
    const sentence = describeFailingBefore(result);
    if (sentence && !signal.aborted) await run.warn(sentence);
    return result;
  };
  const running = runAndTell();
  const ended = running.catch(() => {});

  const beforeEdits: StartedChecks["beforeEdits"] = async () => {
    const result = await showProgress(run, "Running the check before any edit", (progress) => {
      showLines = progress.onProgress;
      progress.signal.addEventListener("abort", () => stop.abort());
      return running;
    });
    if (signal.aborted) throw new CancelledError("the check was cancelled");
    return askWhenFailing(ctx, result);
  };
  try {
    return await work({ checks, paths, beforeEdits });
  } finally {
    stop.abort();
    await ended;
  }
}
