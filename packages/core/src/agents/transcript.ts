import type { AssistantMessage, Message, ToolResultMessage, Usage } from "@earendil-works/pi-ai";
import { textOf } from "../host/text.ts";
import type { AgentProgress, Assignment } from "./job.ts";
import { addUsage, NO_USAGE } from "./usage.ts";

/** The parts of Pi's JSON events that matter here. */
interface ChildEvent {
  type?: string;
  message?: Message;
  toolName?: string;
  args?: Record<string, unknown>;
  entry?: { type: string; usage?: Usage };
}

/** `answered`: it has given a whole answer, but Pi has not yet said that nothing follows. `settled`: it has. */
export type Phase = "working" | "answered" | "settled";

interface Listeners {
  onProgress?(progress: AgentProgress): void;
  onRequest?(): void;
  onResponse?(): void;
}

/** Follows a child's JSON output, keeping only what its result needs. */
export class Transcript {
  phase: Phase = "working";
  turns = 0;
  usage: Usage = NO_USAGE;
  readonly answers: unknown[] = [];
  readonly #answerTool: string | undefined;
  readonly #maxTurns: number;
  readonly #listeners: Listeners;
  readonly #texts: string[] = [];
  #partialLine = "";
  #last: AssistantMessage | undefined;
  /** Why an answer in the latest turn that gave any was refused. */
  #refusal: { turn: number; reason: string } | undefined;

  constructor({ answerWith, maxTurns }: Pick<Assignment, "answerWith" | "maxTurns">, listeners: Listeners = {}) {
    this.#answerTool = answerWith;
    this.#maxTurns = maxTurns;
    this.#listeners = listeners;
  }

  get text(): string {
    return this.#texts.at(-1) ?? "";
  }

  get earlierText(): string {
    return this.#texts.slice(0, -1).join("\n\n");
  }

  // Not readline: it also splits at U+2028, which JSON leaves unescaped.
  write(output: string): void {
    const lines = output.split("\n");
    lines[0] = this.#partialLine + lines[0];
    this.#partialLine = lines.pop() ?? "";
    for (const line of lines) this.#follow(parseEvent(line));
  }

  /** Why a child that exited normally has still not done its job. JSON mode exits 0 even after a provider's error. */
  shortcoming(): string | undefined {
    const last = this.#last;
    if (this.#refusal) return `its answer was invalid: ${this.#refusal.reason}`;
    if (this.answers.length > 0) return undefined;
    if (!last) return "it gave no answer";
    if (last.content.some((part) => part.type === "toolCall") && this.turns >= this.#maxTurns) {
      return `it reached its limit of ${this.#maxTurns} turns without an answer`;
    }
    if (last.stopReason === "error") return `the model failed: ${last.errorMessage ?? "no cause was given"}`;
    if (last.stopReason === "length") return "its answer was cut off at the model's output limit";
    if (this.#answerTool) return `it never called ${this.#answerTool}`;
    return textOf(last.content).trim() && last.stopReason === "stop" ? undefined : "it gave no answer";
  }

  #follow({ type, message, toolName, args, entry }: ChildEvent): void {
    switch (type) {
      case "agent_start":
        this.phase = "working";
        break;
      case "turn_start":
        this.phase = "working";
        this.#listeners.onRequest?.();
        this.#report("thinking");
        break;
      case "message_update":
        this.#listeners.onResponse?.();
        this.#report("thinking");
        break;
      case "message_end":
        if (message?.role === "assistant") this.#takeReply(message);
        if (message?.role === "toolResult") this.#takeResult(message);
        break;
      case "tool_execution_start": {
        const subject = Object.values(args ?? {}).find((value) => typeof value === "string");
        this.#report(subject && toolName !== this.#answerTool ? `${toolName} ${subject.slice(0, 200)}` : `${toolName}`);
        break;
      }
      case "entry_appended":
        if (entry?.type === "usage") this.#count(entry.usage);
        break;
      case "agent_settled":
        this.phase = "settled";
    }
  }

  #takeReply(message: AssistantMessage): void {
    this.#listeners.onResponse?.();
    this.#count(message.usage);
    // Stopping a child at its turn limit leaves one more message, empty and never sent.
    if (message.stopReason === "aborted" || (message.stopReason === "error" && isAbort(message))) return;
    if (message.stopReason !== "error") this.turns++;
    this.#last = message;
    const text = textOf(message.content);
    if (text.trim()) this.#texts.push(text);
    if (!this.shortcoming()) this.phase = "answered";
  }

  #takeResult(message: ToolResultMessage): void {
    this.#count(message.usage);
    if (message.toolName !== this.#answerTool) return;
    if (message.isError) {
      const [reason = ""] = textOf(message.content).split("\n\nReceived", 1);
      this.#refusal = { turn: this.turns, reason };
    } else {
      this.answers.push(message.details);
      if (this.#refusal?.turn !== this.turns) this.#refusal = undefined;
    }
    this.phase = this.shortcoming() ? "working" : "answered";
  }

  #count(usage: Usage | undefined): void {
    if (usage) this.usage = addUsage(this.usage, usage);
  }

  #report(activity: string): void {
    this.#listeners.onProgress?.({ turns: this.turns, activity, usage: this.usage });
  }
}

function parseEvent(line: string): ChildEvent {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    // Another extension in the child wrote to standard output.
    return {};
  }
}

function isAbort({ errorMessage = "" }: AssistantMessage): boolean {
  return /\b(?:operation|request) was aborted\b/i.test(errorMessage);
}
