import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { onCleanUp } from "./cleanup.ts";
import { testdir } from "./files.ts";
import { type PiOptions, preparePi, type Sandbox } from "./sandbox.ts";
import { waitUntil } from "./wait.ts";

export interface Terminal extends Sandbox {
  /** Presses keys by their tmux names: `Enter`, `Down`, `Escape`, `C-o`, `C-M-p`. */
  press(...keys: string[]): Promise<void>;
  type(text: string): Promise<void>;
  /** Types a line into Pi's editor and sends it. */
  submit(text: string): Promise<void>;
  screen(options?: { colour?: boolean; scrollback?: boolean }): Promise<string>;
  /** Returns the first screen that matches. */
  waitFor(expected: string | RegExp | ((screen: string) => boolean)): Promise<string>;
  resize(columns: number, rows: number): Promise<void>;
  close(): Promise<void>;
}

const TMUX_CONFIG = [
  "extended-keys on",
  "escape-time 0",
  "status off",
  "remain-on-exit on",
  "default-terminal tmux-256color",
];

/** Starts the real Pi in a private tmux server, and waits until it takes input. */
export async function startTerminal(options: PiOptions & { columns?: number; rows?: number }): Promise<Terminal> {
  const { sandbox, program, args } = await preparePi(options);
  const folder = testdir({ config: TMUX_CONFIG.map((setting) => `set -g ${setting}\n`).join("") });
  const tmux = async (...command: string[]): Promise<string> => {
    const server = ["-u", "-S", join(folder, "socket"), "-f", join(folder, "config")];
    return (await promisify(execFile)("tmux", [...server, ...command], { env: sandbox.env })).stdout;
  };
  const size = (columns: number, rows: number): string[] => ["-x", String(columns), "-y", String(rows)];
  await tmux(
    "new-session",
    "-d",
    ...size(options.columns ?? 100, options.rows ?? 30),
    "-c",
    sandbox.cwd,
    program,
    ...args,
  );

  const terminal: Terminal = {
    ...sandbox,
    press: async (...keys) => {
      for (const key of keys) await tmux("send-keys", key);
    },
    // tmux takes a final semicolon for the end of its own command.
    type: async (text) => void (await tmux("send-keys", "-l", "--", text.replace(/;$/, "\\;"))),
    submit: async (text) => {
      // As a paste, which opens no completion list for Enter to pick from.
      await terminal.type(`\x1b[200~${text}\x1b[201~`);
      await terminal.press("Enter");
    },
    screen: ({ colour, scrollback } = {}) =>
      tmux("capture-pane", "-p", ...(colour ? ["-e", "-N"] : []), ...(scrollback ? ["-S", "-"] : [])),
    waitFor: (expected) => {
      let last = "";
      const matches = (screen: string): boolean => {
        if (typeof expected === "function") return expected(screen);
        return typeof expected === "string" ? screen.includes(expected) : expected.test(screen);
      };
      return waitUntil(
        async () => {
          last = await terminal.screen();
          return matches(last) && last;
        },
        () => `${expected} on this screen:\n${last}`,
        60_000,
      );
    },
    resize: async (columns, rows) => void (await tmux("resize-window", ...size(columns, rows))),
    close: async () => void (await tmux("kill-server").catch(() => "")),
  };
  onCleanUp(terminal.close);
  // The footer names the model once start-up is over.
  await terminal.waitFor(/\b(m[12]|(claude|gpt|gemini)-\S+) •/);
  return terminal;
}
