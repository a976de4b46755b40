import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import type { Checks } from "./checks.ts";
import { whereItRuns } from "./describe.ts";
import { runVerification, type Verification, type VerifyOptions } from "./run.ts";

export interface RunChecksOptions extends Pick<VerifyOptions, "signal" | "timeoutMs"> {
  /** Given the command that is running, then the last lines that it printed. */
  onProgress?(lines: string[]): void;
}

const LAST_LINES = 5;
const TAIL_LENGTH = 2000;
const PROGRESS_MS = 200;

/**
 * Runs the checks in turn, each with the whole time limit, up to the first that fails. One that cannot start is the
 * result only if all the others pass, so that it never hides a failure.
 */
export async function runChecks(checks: Checks, options: RunChecksOptions = {}): Promise<Verification> {
  const { signal, onProgress } = options;
  const timeoutMs = checks.timeoutSeconds ? checks.timeoutSeconds * 1000 : options.timeoutMs;
  const results: Verification[] = [];
  for (const command of checks.commands) {
    const display = command.display + whereItRuns(command, checks);
    const tail = followTail((lines) => onProgress?.([display, ...lines]));
    const result = await runVerification({ ...command, display }, { signal, timeoutMs, onData: tail.add });
    tail.stop();
    if (!result.passed && !result.cannotStart) return result;
    results.push(result);
  }
  const last = results.at(-1);
  if (!last) throw new Error("There is no check to run.");
  const summary = results.map((result) => result.summary).join("; ");
  return results.find(({ cannotStart }) => cannotStart) ?? { ...last, summary };
}

// At intervals, since an RPC client gets an event for each report.
function followTail(report: (lines: string[]) => void): { add(chunk: Buffer): void; stop(): void } {
  const decoder = new StringDecoder();
  let tail = "";
  let timer: NodeJS.Timeout | undefined;
  const flush = (): void => {
    timer = undefined;
    const lines = stripVTControlCharacters(tail).split(/[\r\n]+/);
    report(lines.filter((line) => line.trim()).slice(-LAST_LINES));
  };
  flush();
  return {
    add(chunk) {
      tail = (tail + decoder.write(chunk)).slice(-TAIL_LENGTH);
      timer ??= setTimeout(flush, PROGRESS_MS);
    },
    stop: () => clearTimeout(timer),
  };
}
