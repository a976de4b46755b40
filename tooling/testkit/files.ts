import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onCleanUp } from "./cleanup.ts";
import { QUIET_ENV } from "./environment.ts";

export type Files = Record<string, string | Uint8Array>;

export function writeFiles(directory: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(directory, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

/** A throwaway folder that holds `files`. */
export function testdir(files: Files = {}): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "pi-wb-")));
  onCleanUp(() => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(directory, files);
  return directory;
}

/** Runs git to set a scene. Returns its trimmed output, and throws when it fails. */
export function git(cwd: string, ...args: string[]): string {
  const env = { ...process.env, ...QUIET_ENV };
  return execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 }).trim();
}

export function commitFiles(repository: string, files: Files, message = "Change files"): void {
  writeFiles(repository, files);
  git(repository, "add", "--all");
  git(repository, "commit", "--quiet", "--allow-empty", "--message", message);
}

/** A throwaway repository on `main` with `files` in its first commit. */
export function testRepo(files: Files = {}): string {
  const directory = testdir();
  git(directory, "init", "--quiet", "--initial-branch=main");
  commitFiles(directory, files, "First commit");
  return directory;
}
