import { isAbsolute, resolve } from "node:path";
import { describeOutcome, succeeded } from "../process/outcome.ts";
import { type ProcessResult, type RunOptions, runProcess } from "../process/run.ts";
import { startProcess } from "../process/start.ts";

export type GitFailure =
  "missing" | "not-a-repository" | "bare" | "dubious-ownership" | "timed-out" | "cancelled" | "failed";

export class GitError extends Error {
  override readonly name = "GitError";
  readonly failure: GitFailure;

  constructor(failure: GitFailure, message: string, options?: ErrorOptions) {
    super(message, options);
    this.failure = failure;
  }
}

export interface GitOptions extends Omit<RunOptions, "cwd" | "env"> {
  /** Added to our own environment. */
  env?: NodeJS.ProcessEnv;
}

// Even without optional locks, `git diff` refreshes the index unless told not to.
const LEAVE_INDEX_ALONE = ["--no-optional-locks", "-c", "diff.autoRefreshIndex=false"];
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
// The user gave these relative to where they started Pi, and we run git elsewhere.
const PATH_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"];

/** Runs git so that a query never writes or locks the index. Its messages are in English, so they can be recognised. */
export function runGit(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<ProcessResult> {
  const env = environment(options);
  return runProcess("git", ["-C", cwd, ...LEAVE_INDEX_ALONE, ...args], { maxBytes: MAX_OUTPUT_BYTES, ...options, env });
}

function environment(options: GitOptions): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...process.env, LC_ALL: "C", GIT_TERMINAL_PROMPT: "0" };
  for (const name of PATH_VARIABLES) {
    const path = env[name];
    // Git for Windows knows `/dev/null`, which `resolve` would put on a drive.
    if (path && !isAbsolute(path)) env[name] = resolve(path);
  }
  return { ...env, ...options.env };
}

/** Git's whole standard output. Throws a `GitError` on any failure. */
export async function gitOutput(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<string> {
  const result = await runGit(cwd, args, options);
  if (!succeeded(result.outcome)) throw gitErrorFrom(result);
  if (result.omitted.stdout > 0) throw new GitError("failed", "git printed more than can be held in memory");
  return result.stdout;
}

/** As `gitOutput`, for output that need not be UTF-8. */
export async function gitBytes(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  const command = ["-C", cwd, ...LEAVE_INDEX_ALONE, ...args];
  const { child, done } = startProcess("git", command, { signal: options.signal, env: environment(options) });
  child?.stdin?.end(options.input);
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child?.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
  child?.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk));
  const outcome = await done;
  if (!succeeded(outcome)) throw gitErrorFrom({ outcome, stderr: Buffer.concat(stderr).toString() });
  return Buffer.concat(stdout);
}

/** The one line that answers a query, or undefined for git's "there is none", which is status 1. Throws on a failure. */
export async function gitAnswer(cwd: string, args: readonly string[]): Promise<string | undefined> {
  const result = await runGit(cwd, args);
  if (succeeded(result.outcome)) return result.stdout.trim();
  if (result.outcome.kind === "exited" && result.outcome.code === 1) return undefined;
  throw gitErrorFrom(result);
}

export function gitErrorFrom({ outcome, stderr }: Pick<ProcessResult, "outcome" | "stderr">): GitError {
  if (outcome.kind === "not-found") return new GitError("missing", "git was not found on PATH; install it first");
  if (outcome.kind === "timed-out" || outcome.kind === "cancelled") {
    return new GitError(outcome.kind, describeOutcome("git", outcome));
  }
  if (stderr.includes("dubious ownership")) {
    return new GitError(
      "dubious-ownership",
      "git refuses this repository because another user owns it (dubious ownership); if you trust it, add its path to safe.directory in your global git config",
    );
  }
  // Followed by a colon, the same words are about a broken `.git` link, which is a different matter.
  if (stderr.includes("not a git repository (or any")) return new GitError("not-a-repository", "not a git repository");
  if (stderr.includes("must be run in a work tree")) {
    return new GitError("bare", "this git directory has no working tree");
  }
  const lines = stderr.trim().split("\n");
  const reason = lines.find((line) => /^(?:fatal|error):/.test(line)) ?? lines[0];
  return new GitError("failed", `${describeOutcome("git", outcome)}${reason ? `: ${reason}` : ""}`);
}

/** The top of the working tree that holds `cwd`. Throws a `GitError` that says why there is none. */
export async function repositoryRoot(cwd: string, options?: GitOptions): Promise<string> {
  return (await gitOutput(cwd, ["rev-parse", "--show-toplevel"], options)).replace(/\n$/, "");
}
