import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { type ExtensionContext, getAgentDir, SettingsManager } from "@earendil-works/pi-coding-agent";
import type { TUI } from "@earendil-works/pi-tui";
import type { ProjectContext } from "../host/trust.ts";

type Context = Pick<ExtensionContext, "mode" | "ui"> & ProjectContext;

/** How editors take a line. Any other is given the file alone, since it might take the line for a second file. */
const LINE_ARGUMENTS: [RegExp, (path: string, line: number) => string[]][] = [
  [/^(?:[gmn]?vim?|nano|pico|emacs(?:client)?|micro|kak|joe|mg|gedit)$/, (path, line) => [`+${line}`, path]],
  [/^(?:code(?:-insiders)?|codium|cursor|windsurf)$/, (path, line) => ["--goto", `${path}:${line}`]],
  [/^(?:hx|helix|subl|zed)$/, (path, line) => [`${path}:${line}`]],
  [/^(?:idea|pycharm|goland|webstorm|kate|mate)$/, (path, line) => ["--line", String(line), path]],
];

/**
 * Gives the terminal to the user's editor until that exits: Pi's `externalEditor`, `$VISUAL` or `$EDITOR`.
 * Close your own overlay first.
 */
export async function openInEditor(ctx: Context, path: string, line?: number): Promise<void> {
  if (ctx.mode !== "tui") throw new Error(`An editor needs a terminal. Open ${path} yourself.`);
  const settings = SettingsManager.create(ctx.cwd, getAgentDir(), { projectTrusted: ctx.isProjectTrusted() });
  const editor = settings.getExternalEditorCommand();
  const tui = await terminalOf(ctx);
  tui.stop();
  const status = await run(editor, editorArguments(editor, resolve(ctx.cwd, path), line), ctx.cwd).finally(() => {
    tui.start();
    tui.requestRender(true);
  });
  if (status === 127)
    throw new Error(`The editor ${editor} was not found. Set $EDITOR, or externalEditor in Pi's settings.`);
  if (status !== 0) throw new Error(`The editor ${editor} ended with ${status}.`);
}

export function editorArguments(editor: string, path: string, line: number | undefined): string[] {
  const names = editor.split(/["'\s]+/).map((word) => word.replace(/^.*[\\/]|\.(?:exe|cmd|sh)$/g, ""));
  const withLine = LINE_ARGUMENTS.find(([known]) => names.some((name) => known.test(name)))?.[1];
  return line && withLine ? withLine(path, line) : [path];
}

/** Pi lends its terminal only to a component's factory. */
function terminalOf(ctx: Context): Promise<TUI> {
  return ctx.ui.custom<TUI>(
    (tui, _theme, _keybindings, done) => {
      done(tui);
      return { render: () => [], invalidate: () => {} };
    },
    { overlay: true },
  );
}

// Not through `startProcess`: an editor must stay in the terminal's own process group to read from it.
async function run(editor: string, args: string[], cwd: string): Promise<number | string> {
  const options = { cwd, stdio: "inherit" } as const;
  // As in git, the editor is the user's own shell line, and the file is an argument that no shell reads.
  const child =
    process.platform === "win32"
      ? // fallow-ignore-next-line security-sink -- the line is the user's own, and no Windows path holds the quote that would end it
        spawn([editor, ...args.map((arg) => `"${arg}"`)].join(" "), { ...options, shell: true })
      : spawn("/bin/sh", ["-c", `${editor} "$@"`, "sh", ...args], options);
  const [code, signal] = await once(child, "exit");
  return code ?? signal;
}
