import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { onCleanUp } from "./cleanup.ts";
import { type PiOptions, preparePi, type Sandbox } from "./sandbox.ts";
import { waitUntil } from "./wait.ts";

export interface PiEvent {
  type: string;
  [field: string]: unknown;
}

export interface ToolResult {
  toolName: string;
  isError: boolean;
  text: string;
  details?: unknown;
  structuredContent?: unknown;
}

export interface PiResult extends Sandbox {
  code: number | null;
  stdout: string;
  stderr: string;
  events: PiEvent[];
  /** In the order in which the calls ended. */
  toolResults: ToolResult[];
}

export interface PiProcess extends Sandbox {
  child: ChildProcessWithoutNullStreams;
  events: PiEvent[];
  done: Promise<PiResult>;
}

export interface RpcSession extends PiProcess {
  /** Sends an RPC command and waits for its response. */
  send(command: PiEvent): Promise<PiEvent>;
  /** Sends a prompt or slash command, waits until Pi is idle again, and returns the events in between. */
  prompt(message: string): Promise<PiEvent[]>;
  waitFor(test: (event: PiEvent) => boolean, from?: number): Promise<PiEvent>;
  close(): Promise<PiResult>;
}

export function toolResultsOf(events: PiEvent[]): ToolResult[] {
  return events
    .filter((event) => event.type === "tool_execution_end")
    .map((event) => {
      const { content, ...rest } = event.result as { content: { text?: string }[] };
      const text = content.map((part) => part.text ?? "").join("");
      return { ...rest, toolName: String(event.toolName), isError: event.isError === true, text };
    });
}

/** Starts the real Pi with its standard input open. */
export async function spawnPi(options: PiOptions, onEvent?: (event: PiEvent) => void): Promise<PiProcess> {
  const { sandbox, program, args } = await preparePi(options);
  const child = spawn(program, args, { cwd: sandbox.cwd, env: sandbox.env });
  onCleanUp(() => child.kill("SIGKILL"));
  const events: PiEvent[] = [];
  const output = { stdout: "", stderr: "" };
  let partial = "";
  child.stdin.on("error", () => {});
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    output.stderr += text;
  });
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    output.stdout += text;
    // Not readline: it also splits at U+2028, which JSON leaves unescaped.
    const lines = text.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const line of args.includes("--mode") ? lines : []) {
      const event: PiEvent = JSON.parse(line);
      events.push(event);
      onEvent?.(event);
    }
  });
  const done = once(child, "close").then(([code]) => ({
    ...sandbox,
    ...output,
    code,
    events,
    toolResults: toolResultsOf(events),
  }));
  return { ...sandbox, child, events, done };
}

/** One run of `pi -p`, in JSON mode unless told otherwise. With `session`, Pi stores the session in the sandbox. */
export async function runPi(
  options: PiOptions & { prompt?: string | string[]; mode?: "json" | "print"; session?: boolean },
): Promise<PiResult> {
  const { mode = "json", prompt = "go", session = false, args = [] } = options;
  const flags = [...(mode === "json" ? ["--mode", "json"] : []), ...(session ? [] : ["--no-session"])];
  return runPiCommand({ ...options, args: [...args, ...flags, "-p", ...[prompt].flat()] });
}

/** Runs Pi with exactly these arguments, as for `pi install`. */
export async function runPiCommand(options: PiOptions): Promise<PiResult> {
  const pi = await spawnPi(options);
  pi.child.stdin.end();
  return pi.done;
}

/** Starts Pi in RPC mode. `onUi` answers its dialogs, which are otherwise cancelled. */
export async function startRpc(
  options: PiOptions & { onUi?: (request: PiEvent) => object | undefined },
): Promise<RpcSession> {
  const write = (message: object): boolean => pi.child.stdin.write(`${JSON.stringify(message)}\n`);
  const pi = await spawnPi({ ...options, args: [...(options.args ?? []), "--mode", "rpc"] }, (event) => {
    if (
      event.type === "extension_ui_request" &&
      ["confirm", "select", "input", "editor"].includes(String(event.method))
    ) {
      write({ type: "extension_ui_response", id: event.id, ...(options.onUi?.(event) ?? { cancelled: true }) });
    }
  });
  let ended: PiResult | undefined;
  pi.done.then((result) => {
    ended = result;
  });
  const waitFor: RpcSession["waitFor"] = (test, from = 0) =>
    waitUntil(
      () => {
        const event = pi.events.slice(from).find(test);
        if (!event && ended) throw new Error(`Pi exited ${ended.code} before ${test}\n${ended.stderr}`);
        return event;
      },
      () => `${test}; the last events were ${JSON.stringify(pi.events.slice(-3)).slice(0, 2000)}`,
    );
  let sent = 0;
  const send: RpcSession["send"] = (command) => {
    const id = `request-${sent++}`;
    write({ id, ...command });
    return waitFor((event) => event.type === "response" && event.id === id);
  };
  const prompt: RpcSession["prompt"] = async (message) => {
    const from = pi.events.length;
    const response = await send({ type: "prompt", message });
    if (!response.success) throw new Error(`Pi refused the prompt: ${response.error}`);
    const { data } = await send({ type: "get_state" });
    if (!message.startsWith("/") || (data as { isStreaming: boolean }).isStreaming) {
      await waitFor((event) => event.type === "agent_settled", from);
    }
    return pi.events.slice(from);
  };
  const close = (): Promise<PiResult> => {
    pi.child.stdin.end();
    return pi.done;
  };
  return { ...pi, send, prompt, waitFor, close };
}
