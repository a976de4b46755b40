import { stripVTControlCharacters } from "node:util";
import { describeOutcome, type ProcessOutcome, type ProcessResult, runProcess, succeeded } from "../process/index.ts";
import { whyCannotStart } from "./cannot-start.ts";
import type { VerificationCommand } from "./command.ts";

export interface VerifyOptions {
  signal?: AbortSignal;
  /** Ten minutes by default. */
  timeoutMs?: number;
  /** The command's environment, in place of ours. */
  env?: NodeJS.ProcessEnv;
  /** Given all of both streams, as it arrives. */
  onData?(chunk: Buffer): void;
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

const DEFAULT_VARIABLES = {
  // Test runners wait for changes for ever unless they believe that they are in CI.
  CI: "true",
  // Python trusts bytecode whose source has the same size and second, as it may when edits are switched between runs.
  PYTHONDONTWRITEBYTECODE: "1",
};

/** Runs a verification command. Only its exit status decides whether it passed. */
export async function runVerification(
  { display, program, args, cwd }: VerificationCommand,
  { signal, timeoutMs = DEFAULT_TIMEOUT_MS, env = process.env, onData }: VerifyOptions = {},
): Promise<Verification> {
  const result = await runProcess(program, args, {
    cwd,
    env: { ...DEFAULT_VARIABLES, ...env },
    onData,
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
