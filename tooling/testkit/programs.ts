import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestOptions } from "vitest";
import { CACHE } from "./paths.ts";
import { GRADLE_HOME, MAVEN_REPOSITORY } from "./toolchains.ts";

declare module "vitest" {
  interface TaskMeta {
    missingPrograms?: string[];
  }
}

/** `PATH` with the latest git in front, where `.ci/install` has installed one. */
export function pathWithLatestGit(): string {
  return [join(CACHE, "programs/git/bin"), process.env.PATH].join(delimiter);
}

function runs(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { stdio: "ignore" }).status === 0;
}

function hasReftables(): boolean {
  const env = { ...process.env, PATH: pathWithLatestGit() };
  return spawnSync("git", ["init", "-h"], { env, encoding: "utf8" }).stdout.includes("--ref-format");
}

/** For each program of which `--version` does not tell whether a test can use it. */
const PROBES: Record<string, () => boolean> = {
  bwrap: () => runs("bwrap", "--ro-bind", "/", "/", "--unshare-all", "true"),
  "git 2.45": hasReftables,
  go: () => runs("go", "version"),
  gopls: () => runs("gopls", "version") && runs("go", "version"),
  gradle: () => existsSync(GRADLE_HOME),
  jdtls: () => runs("jdtls", "--help"),
  mvn: () => existsSync(join(MAVEN_REPOSITORY, "org/apache/maven/surefire/surefire-junit4/3.2.5")) && runs("mvn", "-v"),
  "rust-analyzer": () => runs("rust-analyzer", "--version") && runs("cargo", "--version"),
  tmux: () => runs("tmux", "-V"),
};

const probed = new Map<string, boolean>();

export function hasProgram(name: string): boolean {
  const found = probed.get(name) ?? PROBES[name]?.() ?? runs(name, "--version");
  probed.set(name, found);
  return found;
}

/**
 * Options for a test or a suite that needs more than Node, npm and git: `it("builds", needs("go"), …)`.
 * It is skipped where one of `programs` does not run, and the end of the run says so.
 */
export function needs(...programs: string[]): TestOptions {
  const missingPrograms = programs.filter((name) => !hasProgram(name));
  return missingPrograms.length > 0 ? { skip: true, meta: { missingPrograms } } : {};
}
