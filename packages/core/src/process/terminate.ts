import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { KILL_GRACE_SECONDS } from "./watchdog.ts";

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
}

const run = promisify(execFile);
const POLL_MS = 50;

/** Ends the process group that `leader` started and every group that its descendants started: SIGTERM, then SIGKILL. */
export async function terminateTree(leader: number): Promise<void> {
  if (process.platform === "win32") return terminateOnWindows(leader);
  if (!signalGroup(leader, 0)) return;
  const groups = descendantGroups(leader, (await listProcesses()) ?? []);
  for (const group of groups) signalGroup(group, "SIGTERM");
  const deadline = Date.now() + KILL_GRACE_SECONDS * 1000;
  while (Date.now() < deadline) {
    await sleep(POLL_MS);
    if (!(await anyRunning(groups))) return;
  }
  for (const group of groups) signalGroup(group, "SIGKILL");
}

async function terminateOnWindows(leader: number): Promise<void> {
  // By its full path, since Windows looks for a bare name in the working folder first.
  const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  const options = { windowsHide: true, timeout: KILL_GRACE_SECONDS * 1000 };
  try {
    await run(taskkill, ["/pid", String(leader), "/T", "/F"], options);
  } catch {
    // A policy may block taskkill, and Wine's has no /T. Whoever waits for the leader must not wait for ever.
    sendSignal(leader, "SIGKILL");
  }
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  return sendSignal(-group, signal);
}

function sendSignal(target: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, signal);
  } catch {
    return false;
  }
}

// Zombies still take signals, and linger in containers whose init reaps nothing, so the process table has the last word.
async function anyRunning(groups: Set<number>): Promise<boolean> {
  if (![...groups].some((group) => signalGroup(group, 0))) return false;
  return (await listProcesses())?.some((row) => groups.has(row.group)) ?? true;
}

function descendantGroups(leader: number, rows: ProcessRow[]): Set<number> {
  const children = Map.groupBy(rows, (row) => row.parent);
  const family = new Set(rows.filter((row) => row.group === leader));
  for (const member of family) for (const child of children.get(member.pid) ?? []) family.add(child);
  return new Set([leader, ...[...family].map((row) => row.group)]);
}

/** Every process that is not a zombie, or undefined where the system will not say. */
async function listProcesses(): Promise<ProcessRow[] | undefined> {
  try {
    const lines =
      process.platform === "linux"
        ? readProcTable()
        : (await run("ps", ["-A", "-o", "pid=", "-o", "state=", "-o", "ppid=", "-o", "pgid="])).stdout.split("\n");
    return lines.flatMap((line) => {
      const [pid, state, parent, group] = line.trim().split(/\s+/);
      return !group || state?.startsWith("Z")
        ? []
        : [{ pid: Number(pid), parent: Number(parent), group: Number(group) }];
    });
  } catch {
    return undefined;
  }
}

// Slim Linux images have no `ps`.
function readProcTable(): string[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
        return `${pid} ${stat.slice(stat.lastIndexOf(")") + 1)}`;
      } catch {
        return [];
      }
    });
}
