import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runProcess } from "pi-workbench-core/process";
import { git, TOOLCHAIN_ENV, testRepo } from "../../testkit/index.ts";

/** A throwaway git repository that holds a third party's package. */
export interface Project {
  title: string;
  cwd: string;
  /** The files that trials are drawn from, as git's pathspecs. */
  sources: string[];
  /** What its own compiler and tests find wrong now, in words that do not change when code moves. */
  problems(): Promise<string[]>;
}

export interface CompilerError {
  path: string;
  code: string;
  message: string;
}

export interface TypedProject extends Project {
  compiler: string;
  /** Covers `paths` too, where its own configuration would leave them out. */
  typeErrors(paths?: string[]): Promise<CompilerError[]>;
}

export function repositoryOf(folder: string): string {
  const cwd = testRepo();
  cpSync(folder, cwd, { recursive: true });
  return cwd;
}

export function filesOf(cwd: string, pathspecs: readonly string[]): string[] {
  return git(cwd, "ls-files", "-z", "--", ...pathspecs)
    .split("\0")
    .filter(Boolean);
}

export function textOf({ cwd }: Pick<Project, "cwd">, path: string): string {
  return readFileSync(join(cwd, path), "utf8");
}

export async function shell(cwd: string, command: string): Promise<{ passed: boolean; output: string }> {
  const env = { ...process.env, ...TOOLCHAIN_ENV, NO_COLOR: "1", PYTHONDONTWRITEBYTECODE: "1" };
  const script = `exec 2>&1; ${command}`;
  const { outcome, stdout } = await runProcess("bash", ["-c", script], { cwd, env, timeoutMs: 600_000 });
  return { passed: outcome.kind === "exited" && outcome.code === 0, output: stdout };
}

/** The end of what `command` printed, if it fails or does not print `expected`, such as the number of tests. */
export async function failureOf(cwd: string, command: string, expected = /^/): Promise<string[]> {
  const { passed, output } = await shell(cwd, command);
  return passed && expected.test(output) ? [] : [`${command}\n${output.slice(-2500)}`];
}
