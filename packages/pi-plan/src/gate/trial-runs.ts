// A trial run is Pi's own bash call with its command wrapped, so its streaming, time limit and truncation all stay.
import { type ExtensionAPI, getShellConfig } from "@earendil-works/pi-coding-agent";
import { repositoryRoot } from "pi-workbench-core/git";
import { messageOf, oneLine, textOf } from "pi-workbench-core/host/text";
import type { ToolCall } from "pi-workbench-core/protocol";
import { VIEW_NOTICE, viewCommand } from "pi-workbench-core/sandbox";

/** A tool call that holds trial runs: its own, or those of the calls that it made as a script. */
interface Holder {
  /** The calls that were wrapped, each with the command that it had. */
  wrapped: { input: ToolCall["input"]; command: string }[];
  /** The commands that its inner calls tried. */
  inner: string[];
}

const MAX_NAMED = 5;

export class TrialRuns {
  /** By the id of the tool call. */
  readonly #holders = new Map<string, Holder>();

  constructor(pi: ExtensionAPI) {
    pi.on("tool_result", ({ toolCallId, parentToolCallId, content, structuredContent }) => {
      const holder = this.#holders.get(toolCallId);
      if (!holder) return undefined;
      // Later handlers, such as a reducer of test output, go by the command.
      for (const { input, command } of holder.wrapped) input.command = command;
      // The model sees only the script's own result.
      const tried = [...holder.wrapped.map(({ command }) => command), ...holder.inner];
      if (parentToolCallId) this.#holderOf(parentToolCallId).inner.push(...tried);
      return { content: [...content, noticeOf(holder)], structuredContent };
    });
    // Such a handler may also have replaced the text.
    pi.on("message_end", ({ message }) => {
      if (message.role !== "toolResult") return undefined;
      const holder = this.#holders.get(message.toolCallId);
      this.#holders.delete(message.toolCallId);
      if (!holder || textOf(message.content).includes(VIEW_NOTICE)) return undefined;
      return { message: { ...message, content: [...message.content, noticeOf(holder)] } };
    });
    // A script's calls end in no message.
    pi.on("agent_end", () => this.#holders.clear());
  }

  /** Makes a bash call run in a throw-away view of the project. */
  async confine(toolCallId: string, { input }: ToolCall, cwd: string): Promise<void> {
    const command = String(input.command);
    input.command = await wrap(command, cwd);
    this.#holderOf(toolCallId).wrapped.push({ input, command });
  }

  #holderOf(toolCallId: string): Holder {
    const holder = this.#holders.get(toolCallId) ?? { wrapped: [], inner: [] };
    this.#holders.set(toolCallId, holder);
    return holder;
  }
}

function noticeOf({ inner }: Holder): { type: "text"; text: string } {
  const names = inner.slice(0, MAX_NAMED).map((command) => `\`${oneLine(command, 80)}\``);
  if (inner.length > MAX_NAMED) names.push(`${inner.length - MAX_NAMED} more`);
  const subject = names.length > 0 ? `Of ${names.join(", ")}: ` : "";
  return { type: "text", text: `\n\n[${subject}${VIEW_NOTICE}]` };
}

/** Undefined when a command can be tried here. */
export function whyNoTrial(cwd: string): Promise<string | undefined> {
  return wrap("true", cwd).then(() => undefined, messageOf);
}

async function wrap(command: string, cwd: string): Promise<string> {
  const root = await repositoryRoot(cwd).catch(() => cwd);
  const { shell, args } = getShellConfig();
  const words = await viewCommand({ root, cwd }, [shell, ...args, command]);
  // With no shell in between, the view ends with Pi.
  return `exec ${words.map(quote).join(" ")}`;
}

function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
