import { stripVTControlCharacters } from "node:util";
import { describeOutcome, type ProcessOutcome, type ProcessResult, runProcess, succeeded } from "../process/index.ts";
import { whyCannotStart } from "./cannot-start.ts";
import type { VerificationCommand } from "./detect.ts";

export interface VerifyOptions {
  signal?: AbortSignal;
  /** Ten minutes by default. */
  timeoutMs?: number;
}

export interface Verification {
  passed: boolean;
  /** The check did not judge the code, as when a program that it runs is not installed. */
  cannotStart: boolean;
  outcome: ProcessOutcome;
  /** A clause such as `npm run check exited 1`. */
  summary: string;
  /** The end of standard output, then the end of standard error. It says how much was left out. */
  output: string;
}

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const BYTES_PER_STREAM = 4000;

/** Runs a verification command. Only its exit status decides whether it passed. */
export async function runVerification(
  { display, program, args, cwd }: VerificationCommand,
  { signal, timeoutMs = DEFAULT_TIMEOUT_MS }: VerifyOptions = {},
): Promise<Verification> {
  // Test runners wait for changes for ever unless they believe that they are in CI.
  const env = { CI: "true", ...process.env };
  const result = await runProcess(program, args, {
    cwd,
    env,
    signal,
    timeoutMs,
    maxBytes: BYTES_PER_STREAM,
    keep: "tail",
  });
  const stdout = stripVTControlCharacters(result.stdout).trim();
  const stderr = stripVTControlCharacters(result.stderr).trim();
  const reason = whyCannotStart({ outcome: result.outcome, stdout, stderr });
  const outcome: ProcessOutcome = reason ? { kind: "not-started", reason } : result.outcome;
  const streams = [noted(stdout, "stdout", result), noted(stderr, "stderr", result)];
  return {
    passed: succeeded(outcome),
    cannotStart: outcome.kind === "not-found" || outcome.kind === "not-started",
    outcome,
    summary: describeOutcome(outcome.kind === "not-found" ? program : display, outcome),
    output: streams.filter(Boolean).join("\n"),
  };
}

function noted(text: string, stream: "stdout" | "stderr", { omitted }: ProcessResult): string {
  return omitted[stream] > 0 ? `[${omitted[stream]} earlier bytes of ${stream} left out]\n${text}` : text;
}
