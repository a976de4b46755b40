import type { EventBus } from "@earendil-works/pi-coding-agent";
import type { Messages } from "./messages.ts";

export type * from "./messages.ts";

export const PROTOCOL_VERSION = 1;

type Name = keyof Messages;
type Answer<N extends Name> = Messages[N]["answer"];

/** Packages are installed and updated apart, so every one of these is an ordinary case. */
export type Reply<T> =
  | { status: "answered"; value: T }
  | { status: "absent" }
  | { status: "incompatible"; version: unknown }
  | { status: "failed"; reason: string };

/** What travels on the bus. Its shape is the same in every version. */
interface Envelope {
  version: number;
  request: unknown;
  /** Called during `emit`, so the asker knows at once whether anyone is there and needs no timeout. */
  reply(version: number, answer?: unknown): void;
}

const channel = (name: Name): string => `pi-workbench:${name}`;

/** Sends a message, and waits for the first package that takes it up. Never rejects. */
export async function ask<N extends Name>(
  events: EventBus,
  name: N,
  request: Messages[N]["request"],
): Promise<Reply<Answer<N>>> {
  const replies: { version: number; answer: unknown }[] = [];
  const envelope: Envelope = {
    version: PROTOCOL_VERSION,
    request,
    reply: (version, answer) => replies.push({ version, answer }),
  };
  try {
    events.emit(channel(name), envelope);
    const reply = replies.find(({ version }) => version === PROTOCOL_VERSION);
    if (reply) return { status: "answered", value: (await reply.answer) as Answer<N> };
    return replies[0] ? { status: "incompatible", version: replies[0].version } : { status: "absent" };
  } catch (error) {
    return { status: "failed", reason: error instanceof Error ? error.message : String(error) };
  }
}

/** Answers a message. A handler that returns `undefined`, and not a promise of it, leaves the message to others. */
export function answer<N extends Name>(
  events: EventBus,
  name: N,
  handle: (request: Messages[N]["request"]) => Answer<N> | Promise<Answer<N>> | undefined,
): () => void {
  return events.on(channel(name), (data) => {
    const envelope = data as Partial<Envelope> | undefined;
    if (typeof envelope?.reply !== "function") return;
    if (envelope.version !== PROTOCOL_VERSION) return envelope.reply(PROTOCOL_VERSION);
    let result: unknown;
    try {
      result = handle(envelope.request as Messages[N]["request"]);
    } catch (error) {
      result = Promise.reject(error);
    }
    if (result === undefined) return;
    // The asker may take another package's answer and never look at this one.
    Promise.resolve(result).catch(() => {});
    envelope.reply(PROTOCOL_VERSION, result);
  });
}
