// A line is stored as data and put back into each request. Pi would take a stored message for the start of the turn,
// and a compaction would then summarise the line as the user's request.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { ContextEvent, ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { foldersUpFrom, lazy } from "pi-workbench-core/entry";

type Messages = ContextEvent["messages"];

interface StoredLine {
  version: 1;
  /** The id of the prompt or compaction that the line follows. */
  after: string;
  line: string;
}

/** A message that a line may follow. Both kinds have the user's role, so a line never makes a request the user's. */
interface Place {
  id: string;
  timestamp: number;
}

const ENTRY_TYPE = "repo-state-iter";
/** Silence would tell the model that the line before still holds. */
const WITHDRAWN = "[iter] git can no longer describe this folder, so its state is unknown";

const loadIterLine = lazy(() => import("./iter-line.ts"));

/** `messages` with each `[iter]` line where it was first sent, and a new one if the model lacks the current line. */
export async function withIterLines(pi: ExtensionAPI, messages: Messages, ctx: ExtensionContext): Promise<Messages> {
  const branch = ctx.sessionManager.getBranch();
  const places = ctx.sessionManager.buildContextEntries().flatMap(placeOf);
  const lines = new Map(branch.flatMap(storedLineOf).map(({ after, line }) => [after, line]));
  const lastSent = [...lines.values()].at(-1);
  const lastInContext = places.flatMap(({ id }) => lines.get(id) ?? []).at(-1);
  const add = (after: string, line: string): void => {
    pi.appendEntry<StoredLine>(ENTRY_TYPE, { version: 1, after, line });
    lines.set(after, line);
  };

  const prompt = unansweredPrompt(branch);
  const [summary] = places;
  if (prompt && !lines.has(prompt.id)) {
    const text = (await currentLine(ctx)) ?? (lastSent && WITHDRAWN);
    if (text && text !== lastInContext && !ctx.signal?.aborted) add(prompt.id, text);
  } else if (summary && lastSent && !lastInContext) {
    // A compaction in the middle of a run took the line away.
    add(summary.id, lastSent);
  }
  return insertLines(messages, places, lines);
}

function placeOf(entry: SessionEntry, index: number): Place[] {
  // Only the latest compaction, which comes first, is sent.
  if (entry.type === "compaction" && index === 0) return [{ id: entry.id, timestamp: Date.parse(entry.timestamp) }];
  if (entry.type !== "message" || entry.message.role !== "user") return [];
  return [{ id: entry.id, timestamp: entry.message.timestamp }];
}

function storedLineOf(entry: SessionEntry): StoredLine[] {
  if (entry.type !== "custom" || entry.customType !== ENTRY_TYPE) return [];
  const stored = entry.data as StoredLine | undefined;
  return stored?.version === 1 ? [stored] : [];
}

/** A retry follows a failed answer, so it repeats its request exactly. */
function unansweredPrompt(branch: SessionEntry[]): SessionEntry | undefined {
  const last = branch
    .filter((entry) => entry.type === "message")
    .findLast(({ message }) => message.role === "user" || message.role === "assistant");
  return last?.message.role === "user" ? last : undefined;
}

function insertLines(messages: Messages, places: Place[], lines: Map<string, string>): Messages {
  // A request's messages have no ids. Prompts that were queued in one millisecond are told apart by their order.
  const placesByTime = Map.groupBy(places, ({ timestamp }) => timestamp);
  return messages.flatMap((message): Messages => {
    if (message.role !== "user" && message.role !== "compactionSummary") return [message];
    const { timestamp } = message;
    const place = placesByTime.get(timestamp)?.shift();
    const text = place && lines.get(place.id);
    return text ? [message, { role: "user", content: [{ type: "text", text }], timestamp }] : [message];
  });
}

async function currentLine({ cwd, signal }: ExtensionContext): Promise<string | undefined> {
  try {
    // Spares a prompt outside any repository the loading and the processes.
    const hasGitAbove = foldersUpFrom(realpathSync(cwd)).some((folder) => existsSync(join(folder, ".git")));
    if (!hasGitAbove && !process.env.GIT_DIR) return undefined;
    return await (await loadIterLine()).iterLine(cwd, signal);
  } catch {
    // A fault here must not cost the request its earlier lines.
    return undefined;
  }
}
