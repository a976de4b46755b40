// A trial run is Pi's own bash call with its command wrapped, so its streaming, time limit and truncation all stay.
import { type ExtensionAPI, getShellConfig } from "@earendil-works/pi-coding-agent";
import { repositoryRoot } from "pi-workbench-core/git";
import { messageOf, textOf } from "pi-workbench-core/host/text";
import type { ToolCall } from "pi-workbench-core/protocol";
import { VIEW_NOTICE, viewCommand } from "pi-workbench-core/sandbox";

const NOTICE = { type: "text", text: `\n\n[${VIEW_NOTICE}]` } as const;

export class TrialRuns {
  /** By the id of the tool call that holds them, what unwraps its commands. */
  readonly #running = new Map<string, (() => void)[]>();

  constructor(pi: ExtensionAPI) {
    pi.on("tool_result", ({ toolCallId, content, structuredContent }) => {
      const unwrappers = this.#running.get(toolCallId);
      if (!unwrappers) return undefined;
      // Later handlers, such as a reducer of test output, go by the command.
      for (const unwrap of unwrappers) unwrap();
      return { content: [...content, NOTICE], structuredContent };
    });
    // Such a handler may also have replaced the text.
    pi.on("message_end", ({ message }) => {
      if (message.role !== "toolResult" || !this.#running.delete(message.toolCallId)) return undefined;
      if (textOf(message.content).includes(VIEW_NOTICE)) return undefined;
      return { message: { ...message, content: [...message.content, NOTICE] } };
    });
    // A script's calls end in no message.
    pi.on("agent_end", () => this.#running.clear());
  }

  /** Makes a bash call run in a throw-away view of the project. */
  async confine(toolCallId: string, { input }: ToolCall, cwd: string): Promise<void> {
    const command = String(input.command);
    input.command = await wrap(command, cwd);
    const unwrap = (): void => {
      input.command = command;
    };
    this.#running.set(toolCallId, [...(this.#running.get(toolCallId) ?? []), unwrap]);
  }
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
