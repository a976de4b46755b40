// All that an extension needs while it registers. One file, because every import here is paid at each start of Pi.
import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import {
  type ContextEvent,
  type EventBus,
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  type ThemeColor,
  type ToolDefinition,
  VERSION,
} from "@earendil-works/pi-coding-agent";
import { Text, truncateToWidth } from "@earendil-works/pi-tui";
import type { TSchema } from "typebox";
import type { Envelope, MessageName, Messages, Reply, ToolCall } from "../protocol/messages.ts";
import type { WorkbenchMember } from "../protocol/workbench.ts";

export type OutputLevel = "info" | "warning" | "error";

/** The Pi session entry that `showOutput` writes. */
export interface OutputEntry {
  version: 1;
  level: OutputLevel;
  text: string;
  brief?: { text: string; colour: ThemeColor }[];
  data?: unknown;
}

const COLLAPSED_LINES = 30;

let lastLoad: Promise<unknown> = Promise.resolve();

/**
 * Wraps an `import()` so that it runs once, on first use.
 * Loads take turns: Pi's loader hands a half-evaluated module to an import that overlaps another,
 * as happens when two tool calls arrive together. So `load` must not itself wait for a lazy value.
 */
export function lazy<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    if (!loading) {
      loading = lastLoad.then(load);
      lastLoad = loading.catch(() => {
        loading = undefined;
      });
    }
    return loading;
  };
}

/** Draws what `showOutput` wrote under `type` in the transcript, after a resume too. */
export function registerOutputRenderer(pi: ExtensionAPI, type: string): void {
  pi.registerEntryRenderer<OutputEntry>(type, ({ data }, { expanded }, theme) => {
    if (typeof data?.text !== "string") return undefined;
    if (data.brief && !expanded) {
      const brief = data.brief.map(({ text, colour }) => ` ${theme.fg(colour, text)}`);
      return { render: (width) => brief.map((line) => truncateToWidth(line, width, "…")), invalidate: () => {} };
    }
    const [headline = "", ...rest] = data.text.split("\n");
    const shown = expanded ? rest : rest.slice(0, COLLAPSED_LINES);
    const lines = [theme.fg(data.level === "info" ? "accent" : data.level, headline), ...shown];
    if (shown.length < rest.length) {
      lines.push(theme.fg("muted", `… ${rest.length - shown.length} more lines (expand tool output to see them)`));
    }
    return new Text(lines.join("\n"), 1, 0);
  });
}

/** The parts of a JSON Schema that say which fields may be left out. */
interface FieldSchema {
  properties?: Record<string, FieldSchema>;
  required?: readonly string[];
  items?: FieldSchema;
}

/** Says where `0`, `""`, `false` or `[]` means something. `fields` is the object that holds it, as the model sent it. */
export type Meaningful = Record<string, true | ((fields: Record<string, unknown>) => boolean)>;

/**
 * A tool's arguments without the optional fields that hold `0`, `""`, `false`, `[]` or `null`, at any depth.
 * Models that must send every field fill the unwanted ones so. Call it in `prepareArguments`; `input` is not changed.
 */
export function withoutFillers<T = never>(input: unknown, parameters: object, meaningful: Meaningful = {}): T {
  const { properties = {}, required = [], items = {} } = parameters as FieldSchema;
  if (Array.isArray(input)) return input.map((item) => withoutFillers(item, items, meaningful)) as T;
  if (typeof input !== "object" || input === null) return input as T;

  const fields = input as Record<string, unknown>;
  const isGiven = ([name, value]: [string, unknown]): boolean => {
    if (!isFiller(value) || required.includes(name) || !Object.hasOwn(properties, name)) return true;
    const rule = meaningful[name];
    return value !== null && (rule === true || rule?.(fields) === true);
  };
  const given = Object.entries(fields).filter(isGiven);
  const cleaned = given.map(([name, value]) => [name, withoutFillers(value, properties[name] ?? {}, meaningful)]);
  return Object.fromEntries(cleaned) as T;
}

function isFiller(value: unknown): boolean {
  return Array.isArray(value) ? value.length === 0 : value === null || value === 0 || value === "" || value === false;
}

/** Whether this Pi is a child agent, which a package started for one job and which no person watches. */
export function isChildAgent(): boolean {
  return Number(process.env.PI_SUBAGENT_DEPTH) > 0;
}

/** `folder` and each folder above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const folders: string[] = [];
  for (let next = resolve(folder); next !== folders.at(-1); next = dirname(next)) folders.push(next);
  return folders;
}

/** Holds a note for each temporary file or folder that is in use, or that a killed Pi left. */
export function leftoverNotesDirectory(): string {
  return join(getAgentDir(), "pi-workbench-leftovers");
}

const sweep = lazy(() => import("../scratch/sweep.ts"));

/** Deletes the temporary files that a killed Pi left, of any package. With none in use, it costs one look at a folder. */
export function removeLeftoversAtStart(pi: ExtensionAPI): void {
  pi.on("session_start", async () => {
    const directory = leftoverNotesDirectory();
    if (!isChildAgent() && holdsAnything(directory)) (await sweep()).removeLeftovers(directory);
  });
}

function holdsAnything(directory: string): boolean {
  try {
    return readdirSync(directory).length > 0;
  } catch {
    return false;
  }
}

// Raise only the message that changes, so that the others still work between an old package and a new one.
const MESSAGE_VERSIONS: Record<MessageName, number> = {
  reviewAvailable: 1,
  review: 1,
  openFindings: 1,
  callEffect: 1,
  planMode: 1,
  staticFindings: 1,
  references: 1,
  anchorsShown: 1,
  workbench: 1,
};

type RequestOf<N extends MessageName> = Messages[N]["request"];
type AnswerOf<N extends MessageName> = Messages[N]["answer"];

const channel = (name: MessageName): string => `pi-workbench:${name}`;

function send(events: EventBus, name: MessageName, request: unknown): { version: number; answer: unknown }[] {
  const replies: { version: number; answer: unknown }[] = [];
  const envelope: Envelope = {
    version: MESSAGE_VERSIONS[name],
    request,
    reply: (version, answer) => replies.push({ version, answer }),
  };
  events.emit(channel(name), envelope);
  return replies;
}

/** Sends a message, and waits for the first package that takes it up. Never rejects. */
export async function ask<N extends MessageName>(
  events: EventBus,
  name: N,
  request: RequestOf<N>,
): Promise<Reply<AnswerOf<N>>> {
  try {
    const replies = send(events, name, request);
    const reply = replies.find(({ version }) => version === MESSAGE_VERSIONS[name]);
    if (reply) return { status: "answered", value: (await reply.answer) as AnswerOf<N> };
    return replies[0] ? { status: "incompatible", version: replies[0].version } : { status: "absent" };
  } catch (error) {
    return { status: "failed", reason: error instanceof Error ? error.message : String(error) };
  }
}

/** Answers a message. A handler that returns `undefined`, and not a promise of it, leaves the message to others. */
export function answer<N extends MessageName>(
  events: EventBus,
  name: N,
  handle: (request: RequestOf<N>) => AnswerOf<N> | Promise<AnswerOf<N>> | undefined,
): () => void {
  const version = MESSAGE_VERSIONS[name];
  return events.on(channel(name), (data) => {
    const envelope = data as Partial<Envelope> | undefined;
    if (typeof envelope?.reply !== "function") return;
    if (envelope.version !== version) return envelope.reply(version);
    let result: unknown;
    try {
      result = handle(envelope.request as RequestOf<N>);
    } catch (error) {
      result = Promise.reject(error);
    }
    if (result === undefined) return;
    // The asker may take another package's answer and never look at this one.
    Promise.resolve(result).catch(() => {});
    envelope.reply(version, result);
  });
}

/** The packages that answer in this copy's version of the message, in the order in which Pi loaded them. */
export function workbenchMembers(events: EventBus): WorkbenchMember[] {
  const replies = send(events, "workbench", {}).filter(({ version }) => version === MESSAGE_VERSIONS.workbench);
  return replies.map(({ answer }) => answer as WorkbenchMember);
}

// fallow-ignore-next-line circular-dependency -- it is imported on first use, long after this file has been evaluated
const workbenchCommand = lazy(() => import("../workbench/command.ts"));

/**
 * Adds a package to `/workbench`. Pi would number a command that several register, so only one does: the first of those
 * with the newest version of the message. Every later version must keep that rule.
 */
export function joinWorkbench(pi: ExtensionAPI, member: WorkbenchMember): void {
  const closing = new AbortController();
  answer(pi.events, "workbench", () => member);
  registerOutputRenderer(pi, "workbench");
  pi.on("session_shutdown", () => closing.abort());
  // Only now have all packages loaded.
  pi.on("session_start", () => {
    const replies = send(pi.events, "workbench", {});
    const newest = Math.max(...replies.map(({ version }) => version));
    if (isChildAgent() || replies.find(({ version }) => version === newest)?.answer !== member) return;
    pi.registerCommand("workbench", {
      description: "Show the packages, settings, check and programs of pi-workbench, or change [settings]",
      getArgumentCompletions: (typed) => completeFrom(["settings", "settings global", "settings project"], typed),
      handler: async (args, ctx) => {
        const members = workbenchMembers(pi.events);
        await (await workbenchCommand()).runWorkbench(args, { pi, ctx, members, closed: closing.signal });
      },
    });
  });
}

/** While a list is open, Enter picks from it and runs nothing. So there is none for a choice that is typed in full. */
export function completeFrom(choices: readonly string[], typed: string): { value: string; label: string }[] | null {
  if (choices.includes(typed)) return null;
  return choices.filter((value) => value.startsWith(typed)).map((value) => ({ value, label: value }));
}

/**
 * Registers a tool whose calls keep their place among the others of a message, unless the whole message only reads.
 * Pi fixes the mode for a whole tool, so it is switched for each message on Pi's own copy. Older hosts keep the order always.
 */
export function registerOrderedTool<P extends TSchema, D>(pi: ExtensionAPI, tool: ToolDefinition<P, D>): void {
  let registered: Pick<ToolDefinition, "executionMode"> | undefined;
  pi.registerTool({
    ...tool,
    executionMode: "sequential",
    prepareLoadout: (loadout) => {
      registered = loadout.registered.find(({ name }) => name === tool.name);
      return tool.prepareLoadout?.(loadout);
    },
  });
  pi.on("message_end", async ({ message }) => {
    if (message.role !== "assistant" || !registered) return;
    registered.executionMode = "sequential";
    const calls = message.content.filter((part) => part.type === "toolCall");
    if (calls.length < 2 || !calls.some(({ name }) => name === tool.name)) return;
    const reads = calls.map((call) => onlyReads(pi, { toolName: call.name, input: call.arguments }));
    if ((await Promise.all(reads)).every(Boolean)) registered.executionMode = "parallel";
  });
}

const PI_READING_TOOLS = ["read", "grep", "find", "ls"];

/** By the word of the tool's owner, or else by its annotation. A shell command may always write. */
async function onlyReads(pi: ExtensionAPI, call: ToolCall): Promise<boolean> {
  const reply = await ask(pi.events, "callEffect", call);
  if (reply.status === "answered") return reply.value.effect === "read";
  const tool = pi.getAllTools().find(({ name }) => name === call.toolName);
  return tool?.annotations?.readOnlyHint ?? PI_READING_TOOLS.includes(call.toolName);
}

type RequestMessages = ContextEvent["messages"];

/**
 * Lets `change` replace the messages of each model request, leaving the session as it is. System messages may be among them.
 * A changed list in `context` folds later system messages into the first and spoils the cache, so that event
 * serves only hosts before 0.87, which have no other.
 */
export function onRequestMessages(
  pi: ExtensionAPI,
  change: (
    messages: RequestMessages,
    ctx: ExtensionContext,
  ) => Promise<RequestMessages | undefined> | RequestMessages | undefined,
): void {
  const handler = async (
    event: { messages: RequestMessages },
    ctx: ExtensionContext,
  ): Promise<{ messages: RequestMessages } | undefined> => {
    const messages = await change(event.messages, ctx);
    return messages && { messages };
  };
  const [major = 0, minor = 0] = VERSION.split(".").map(Number);
  if (major === 0 && minor < 87) pi.on("context", handler);
  else pi.on("context_with_system", handler);
}
