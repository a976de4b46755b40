import type { AssistantMessage, Message, Usage } from "@earendil-works/pi-ai";
import type { AgentProgress } from "./job.ts";
import { addUsage, NO_USAGE } from "./usage.ts";

/** The parts of Pi's JSON events that matter here. */
interface ChildEvent {
  type?: string;
  message?: Message;
  toolName?: string;
  args?: Record<string, unknown>;
  entry?: { type: string; usage?: Usage };
}

/** Follows a child's JSON output, keeping only what its result needs. */
export class Transcript {
  turns = 0;
  text = "";
  usage: Usage = NO_USAGE;
  readonly answers: unknown[] = [];
  readonly #answerTool: string | undefined;
  readonly #onProgress: ((progress: AgentProgress) => void) | undefined;
  #partialLine = "";
  #last: AssistantMessage | undefined;
  /** Why an answer in the latest turn that gave any was refused. */
  #refusal: { turn: number; reason: string } | undefined;

  constructor(answerTool: string | undefined, onProgress?: (progress: AgentProgress) => void) {
    this.#answerTool = answerTool;
    this.#onProgress = onProgress;
  }

  // Not readline: it also splits at U+2028, which JSON leaves unescaped.
  write(output: string): void {
    const lines = output.split("\n");
    lines[0] = this.#partialLine + lines[0];
    this.#partialLine = lines.pop() ?? "";
    for (const line of lines) this.#follow(parseEvent(line));
  }

  /** Why a child that exited normally has still not done its job. JSON mode exits 0 even after a provider's error. */
  shortcoming(maxTurns: number): string | undefined {
    const last = this.#last;
    if (this.#refusal) return `its answer was invalid: ${this.#refusal.reason}`;
    if (this.answers.length > 0) return undefined;
    if (!last) return "it gave no answer";
    if (last.content.some((part) => part.type === "toolCall") && this.turns >= maxTurns) {
      return `it reached its limit of ${maxTurns} turns without an answer`;
    }
    if (last.stopReason === "error") return `the model failed: ${last.errorMessage ?? "no cause was given"}`;
    if (last.stopReason === "length") return "its answer was cut off at the model's output limit";
    if (this.#answerTool) return `it never called ${this.#answerTool}`;
    return textOf(last).trim() && last.stopReason === "stop" ? undefined : "it gave no answer";
  }

  #follow({ type, message, toolName, args, entry }: ChildEvent): void {
    if (type === "message_end" && message) this.#take(message);
    if (type === "entry_appended" && entry?.type === "usage") this.#count(entry.usage);
    if (type === "message_update" || type === "turn_start") this.#report("thinking");
    if (type === "tool_execution_start") {
      const subject = Object.values(args ?? {}).find((value) => typeof value === "string");
      this.#report(subject && toolName !== this.#answerTool ? `${toolName} ${subject.slice(0, 200)}` : `${toolName}`);
    }
  }

  #take(message: Message): void {
    if (message.role === "assistant") {
      this.#count(message.usage);
      // Stopping a child at its turn limit leaves one more message, empty and never sent.
      if (message.stopReason === "aborted" || (message.stopReason === "error" && isAbort(message))) return;
      if (message.stopReason !== "error") this.turns++;
      this.#last = message;
      this.text = textOf(message) || this.text;
    } else if (message.role === "toolResult") {
      this.#count(message.usage);
      if (message.toolName !== this.#answerTool) return;
      if (message.isError) {
        this.#refusal = { turn: this.turns, reason: textOf(message).split("\n\nReceived", 1)[0] ?? "" };
        return;
      }
      this.answers.push(message.details);
      if (this.#refusal?.turn !== this.turns) this.#refusal = undefined;
    }
  }

  #count(usage: Usage | undefined): void {
    if (usage) this.usage = addUsage(this.usage, usage);
  }

  #report(activity: string): void {
    this.#onProgress?.({ turns: this.turns, activity });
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

function textOf({ content }: { content: { type: string; text?: string }[] }): string {
  return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}
