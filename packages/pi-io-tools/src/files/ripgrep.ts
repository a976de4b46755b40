import { createRequire } from "node:module";
import { describeOutcome, startProcess } from "pi-workbench-core/process";
import { repositoryAround } from "./find-up.ts";

const MAX_STDERR_CHARS = 8000;

/** The pattern is no regular expression for the engine that was asked. */
export class BadPattern extends Error {
  override readonly name = "BadPattern";
  readonly needsPcre2: boolean;

  constructor(reason: string, needsPcre2: boolean) {
    super(`The pattern is not a valid regular expression (${reason}); fix it, or pass literal: true.`);
    this.needsPcre2 = needsPcre2;
  }
}

let binary: string | undefined;

function ripgrepPath(): string {
  try {
    binary ??= (createRequire(import.meta.url)("@vscode/ripgrep") as { rgPath: string }).rgPath;
  } catch {
    // There is no packaged build for this platform.
    binary = "rg";
  }
  return binary;
}

/** Walks hidden files too, and honours `.gitignore` even outside a repository. */
export function walkFlags(cwd: string): string[] {
  return ["--hidden", "--glob=!.git", repositoryAround(cwd) ? "--require-git" : "--no-require-git"];
}

/**
 * Runs ripgrep and passes its output on in pieces that end at `separator`.
 * Returns its complaints about single files. Throws when it could not search at all.
 */
export async function runRipgrep(
  cwd: string,
  args: readonly string[],
  signal: AbortSignal | undefined,
  take: (records: string) => void,
  separator = "\n",
): Promise<string[]> {
  const { child, done } = startProcess(ripgrepPath(), ["--no-config", "--path-separator=/", ...args], {
    cwd,
    signal,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let partial = "";
  let stderr = "";
  child?.stderr?.setEncoding("utf8").on("data", (text: string) => {
    if (stderr.length < MAX_STDERR_CHARS) stderr += text;
  });
  child?.stdout?.setEncoding("utf8").on("data", (text: string) => {
    const end = text.lastIndexOf(separator) + 1;
    if (end > 0) take(partial + text.slice(0, end));
    partial = end > 0 ? text.slice(end) : partial + text;
  });
  const outcome = await done;
  if (outcome.kind === "not-found") throw new Error("ripgrep was not found; install it so that rg is on PATH.");
  // 0 and 1 tell whether anything matched, and 2 that there were complaints. Any other status is a crash.
  if (outcome.kind !== "exited" || outcome.code > 2) throw new Error(`${describeOutcome("ripgrep", outcome)}.`);
  const complaints = stderr
    .split(/^rg: /m)
    .map((text) => text.trim())
    .filter(Boolean);
  const fatal =
    outcome.code === 2 && complaints.find((text) => !/^(?:\.[\\/]|No files were searched)|\(os error \d+\)/.test(text));
  if (fatal) throw explain(fatal);
  return complaints.filter((text) => !text.startsWith("No files were searched"));
}

/** The file or folder that a complaint is about, if the system refused it. */
export function unreadablePath(complaint: string): string | undefined {
  return /^(.*?): .*\(os error \d+\)/.exec(complaint)?.[1];
}

function explain(complaint: string): Error {
  if (/literal .*\\n.* is not allowed/.test(complaint))
    return new Error("The pattern holds a line break; pass multiline: true.");
  const reason = /^(?:error|PCRE2: error compiling pattern at offset \d+): (.*)$/m.exec(complaint)?.[1];
  if (reason) return new BadPattern(reason, complaint.includes("--pcre2"));
  return new Error(`ripgrep refused the search: ${complaint.split("\n", 1)[0]}`);
}
