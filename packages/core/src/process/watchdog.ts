import { spawn } from "node:child_process";
import type { Writable } from "node:stream";

type Input = Writable & { unref?(): void };

export const KILL_GRACE_SECONDS = 5;

// A killed Pi runs no clean-up, but its pipes close. This fixed script reads the list of live process groups
// from one such pipe, and ends the last list that it was given. It only ever receives numbers.
const SCRIPT = `
while read -r line; do groups=$line; done
alive() { for group in $groups; do kill -s 0 -- "-$group" && return 0; done; return 1; }
for group in $groups; do kill -s TERM -- "-$group"; done
waited=0
while alive && [ "$waited" -lt ${KILL_GRACE_SECONDS} ]; do sleep 1; waited=$((waited + 1)); done
for group in $groups; do kill -s KILL -- "-$group"; done
`;

// Starting a watchdog costs as much as a short command does, so one is kept for the next child.
const LINGER_MS = 60_000;

const groups = new Set<number>();
let pipe: Input | undefined;
let retirement: NodeJS.Timeout | undefined;

/** Has a process group ended if this process dies first. Returns the function that calls the watch off. */
export function watchGroup(group: number): () => void {
  // On Windows, Node puts its children in a job object that dies with it.
  if (process.platform === "win32") return () => {};
  groups.add(group);
  report();
  return () => {
    groups.delete(group);
    report();
  };
}

function report(): void {
  clearTimeout(retirement);
  pipe ??= startWatchdog();
  pipe?.write(`${[...groups].join(" ")}\n`);
  if (groups.size === 0) retirement = setTimeout(retire, LINGER_MS).unref();
}

function retire(): void {
  pipe?.end();
  pipe = undefined;
}

function startWatchdog(): Input | undefined {
  const watchdog = spawn("/bin/sh", ["-c", SCRIPT], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` },
  });
  // Work goes on without a watchdog: only the clean-up after a SIGKILL is lost.
  watchdog.on("error", () => {}).unref();
  const input: Input | undefined = watchdog.stdin?.on("error", () => {});
  // On Bun the pipe is no socket: it has no `unref`, and keeps nothing alive.
  input?.unref?.();
  watchdog.on("close", () => {
    if (pipe === input) pipe = undefined;
  });
  return input;
}
