// Finds the unfinished flows in a project's other sessions. A flow's baseline exists exactly until the flow ends.
import { existsSync } from "node:fs";
import { open, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { type ExtensionContext, parseSessionEntries, type SessionEntry } from "@earendil-works/pi-coding-agent";
import { countOf } from "pi-workbench-core/host/text";
import { titleOf } from "../plans/quote.ts";
import { ENTRY, latestEntry } from "../state.ts";
import { readFlow } from "./stored.ts";

/** A session that was made for a plan has our entry among its first few. */
const HEAD_BYTES = 4096;
const MAX_SESSIONS = 50;

interface PausedFlow {
  sessionId: string;
  title: string;
}

/** A session that has a flow of its own shows it in the footer. */
export async function mentionPausedFlows(ctx: ExtensionContext): Promise<void> {
  const text = latestEntry(ctx, ENTRY.flow) === undefined ? await describePausedFlows(ctx) : undefined;
  if (text) ctx.ui.notify(text, "info");
}

/** How to resume the newest, if there is any. */
export async function describePausedFlows(ctx: ExtensionContext): Promise<string | undefined> {
  const { cwd } = ctx;
  const files = await otherSessions(ctx).catch(() => []);
  const flows: PausedFlow[] = [];
  // A session that cannot be read is not ours to complain of.
  for (const file of files) flows.push(...(await pausedFlowIn(file, cwd).catch(() => [])));
  const [newest, ...others] = flows;
  if (!newest) return undefined;
  const more = others.length > 0 ? ` /resume also lists ${countOf(others.length, "older one")}.` : "";
  return `This project has a paused flow, "${newest.title}". To go on, open its session with /resume or \`pi --session ${newest.sessionId}\`, and run /flow resume.${more}`;
}

/** Their names start with the time, so this is the newest first. */
async function otherSessions({ sessionManager }: ExtensionContext): Promise<string[]> {
  const directory = sessionManager.getSessionDir();
  const names = (await readdir(directory)).filter((name) => name.endsWith(".jsonl"));
  const paths = names
    .sort()
    .reverse()
    .map((name) => join(directory, name));
  return paths.filter((path) => path !== sessionManager.getSessionFile()).slice(0, MAX_SESSIONS);
}

async function pausedFlowIn(file: string, cwd: string): Promise<PausedFlow[]> {
  if (!(await readHead(file)).includes(ENTRY.mode)) return [];
  const [header, ...entries] = parseSessionEntries(await readFile(file, "utf8"));
  const flow = readFlow(entries as SessionEntry[]);
  if (header?.type !== "session" || header.cwd !== cwd || !flow) return [];
  const isOpen = flow.progress.step.phase !== "finished" && existsSync(flow.setup.baseline.objectDirectory);
  return isOpen ? [{ sessionId: header.id, title: titleOf(flow.setup.plan) }] : [];
}

async function readHead(file: string): Promise<string> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEAD_BYTES));
    return buffer.toString("utf8", 0, bytesRead);
  } finally {
    await handle.close();
  }
}
