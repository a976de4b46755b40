import { type ChildProcess, type StdioOptions, spawn as spawnDirectly } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import type { ProcessOutcome } from "./outcome.ts";
import { terminateTree } from "./terminate.ts";
import { watchGroup } from "./watchdog.ts";

export interface StartOptions {
  cwd?: string;
  /** The child's whole environment. Defaults to ours. */
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Defaults to three pipes. */
  stdio?: StdioOptions;
}

export interface RunningProcess {
  /** Undefined when nothing was started; `done` then says why. */
  child: ChildProcess | undefined;
  /** Settles once the whole tree has gone and its output has been read. Never rejects. */
  done: Promise<ProcessOutcome>;
  /** Ends the whole tree. The outcome is `cancelled`, unless the process had already ended. */
  stop(): Promise<ProcessOutcome>;
}

// cross-spawn changes nothing outside Windows, where it runs `.cmd` shims, so elsewhere it is not worth loading.
const spawn: typeof spawnDirectly =
  process.platform === "win32" ? createRequire(import.meta.url)("cross-spawn").spawn : spawnDirectly;

// A daemon that escaped the tree may hold our pipes open for ever.
const DRAIN_MS = 2000;
// Node runs a longer timer at once.
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Starts a program without a shell, in a process group of its own that cannot outlive this process. */
export function startProcess(command: string, args: readonly string[], options: StartOptions = {}): RunningProcess {
  const { cwd, env, signal, timeoutMs, stdio = "pipe" } = options;
  if (signal?.aborted) return neverStarted({ kind: "cancelled" });
  let child: ChildProcess;
  try {
    const detached = process.platform !== "win32";
    const spawnOptions = { cwd, env, stdio, detached, windowsHide: true };
    // cmd.exe knows no `\"`, which is how Node would pass a quote in its line. With /s it strips one outer pair.
    child = isCommandLine(command, args)
      ? spawn(command, args.with(-1, `"${args.at(-1)}"`), { ...spawnOptions, windowsVerbatimArguments: true })
      : spawn(command, args, spawnOptions);
  } catch (error) {
    return neverStarted(spawnFailure(error as NodeJS.ErrnoException, cwd));
  }
  // A child may exit without reading its input; its outcome tells the story.
  child.stdin?.on("error", () => {});

  const { pid } = child;
  const unwatch = pid === undefined ? undefined : watchGroup(pid);
  let interruption: ProcessOutcome | undefined;
  let termination: Promise<void> | undefined;
  const interrupt = (outcome: ProcessOutcome): void => {
    if (pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    interruption ??= outcome;
    termination ??= terminateTree(pid);
  };
  const cancel = (): void => interrupt({ kind: "cancelled" });
  signal?.addEventListener("abort", cancel, { once: true });
  const timer =
    timeoutMs === undefined
      ? undefined
      : setTimeout(() => interrupt({ kind: "timed-out", timeoutMs }), Math.min(timeoutMs, MAX_TIMER_MS));

  const closed = new Promise<void>((resolve) => child.once("close", () => resolve()));
  const done = ending(child, cwd).then(async (outcome) => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
    if (pid === undefined) return outcome;
    // Whatever it left running in the background goes too. Windows reuses a dead process's id too soon for that.
    await (termination ?? (process.platform === "win32" ? undefined : terminateTree(pid)));
    unwatch?.();
    await drain(child, closed);
    return interruption ?? outcome;
  });
  return {
    child,
    done,
    stop: () => {
      cancel();
      return done;
    },
  };
}

function isCommandLine(command: string, args: readonly string[]): boolean {
  return /(?:^|\\)cmd\.exe$/i.test(command) && args.at(-3) === "/s" && args.at(-2) === "/c";
}

function ending(child: ChildProcess, cwd: string | undefined): Promise<ProcessOutcome> {
  return new Promise((resolve) => {
    child.on("error", (error) => resolve(spawnFailure(error, cwd)));
    child.once("exit", (code, signal) =>
      resolve(code === null ? { kind: "killed", signal: String(signal) } : { kind: "exited", code }),
    );
  });
}

async function drain(child: ChildProcess, closed: Promise<void>): Promise<void> {
  const streams = [child.stdout, child.stderr];
  const giveUp = (): void => {
    // Unread data means that our reader is slow, not that the pipe is abandoned.
    if (streams.some((stream) => stream?.readableLength)) timer.refresh();
    else for (const stream of streams) stream?.destroy();
  };
  // After a long pause timers run before I/O does, so let waiting output arrive first.
  const timer = setTimeout(() => setImmediate(giveUp), DRAIN_MS);
  await closed;
  clearTimeout(timer);
}

function spawnFailure(error: NodeJS.ErrnoException, cwd: string | undefined): ProcessOutcome {
  if (error.code !== "ENOENT") return { kind: "not-started", reason: error.message };
  // The system reports a missing working directory and a missing program alike.
  return cwd && !existsSync(cwd) ? { kind: "not-started", reason: `${cwd} does not exist` } : { kind: "not-found" };
}

function neverStarted(outcome: ProcessOutcome): RunningProcess {
  const done = Promise.resolve(outcome);
  return { child: undefined, done, stop: () => done };
}
