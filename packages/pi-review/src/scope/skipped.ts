import { existsSync } from "node:fs";
import { lstat, open } from "node:fs/promises";
import { join, posix } from "node:path";
import { dirtyPaths, type FileDiff, gitOutput, runGit, SUBMODULE_MODE } from "pi-workbench-core/git";
import { succeeded } from "pi-workbench-core/process";
import type { SkippedFile } from "../findings/report.ts";
import { diffLines } from "./hunks.ts";

const LOCKFILE =
  /^(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.(?:work\.)?sum|packages\.lock\.json|Package\.resolved|gradle\.lockfile|\.terraform\.lock\.hcl|.+\.lock)$/;
const GENERATED_NAME =
  /(?:\.min\.(?:js|css)|\.[cm]?(?:js|ts|css)\.map|\.pb\.(?:go|cc|h)|_pb2(?:_grpc)?\.pyi?|\.generated\.\w+|\.g\.dart|\.sarif)$/;
const GENERATED_HEADER =
  /^\W*(?:@generated\b|(?:code |this file (?:is|was) )?(?:auto-?|automatically )?generated\b.*\bdo not (?:edit|modify))/im;
const HEADER_BYTES = 400;
const HEADER_LINES = 20;

/** Sets aside the files that are not worth a reviewer's time. `directory` holds their new versions. */
export async function setAside(
  diffs: FileDiff[],
  { root, directory, to }: { root: string; directory: string; to: { tree: string; leftOut?: string[] } },
): Promise<{ files: FileDiff[]; skipped: SkippedFile[] }> {
  const declared = await declaredGenerated(root, diffs);
  const files: FileDiff[] = [];
  const skipped: SkippedFile[] = [];
  for (const diff of diffs) {
    const { path } = diff;
    const plainReason = to.leftOut?.includes(path) ? "too large" : reasonFromDiff(diff);
    if (plainReason) skipped.push({ path, reason: plainReason });
    else if (declared.get(path) ?? (await looksGenerated(directory, diff))) skipped.push({ path, reason: "generated" });
    else files.push(diff);
  }
  return { files, skipped };
}

/** Submodules and nested repositories with work of their own, which no diff of this repository shows. */
export async function dirtySubmodules(root: string): Promise<string[]> {
  const paths = (await dirtyPaths(root)).map((path) => path.replace(/\/$/, ""));
  return paths.filter((path) => existsSync(join(root, path, ".git")));
}

/** Whether git ignores a path, and so never sees it change. A tracked file is not ignored. */
export async function isIgnored(root: string, path: string): Promise<boolean> {
  return succeeded((await runGit(root, ["check-ignore", "--quiet", "--", `./${path}`])).outcome);
}

function reasonFromDiff({ path, status, binary, hunks, before, after }: FileDiff): SkippedFile["reason"] | undefined {
  if (LOCKFILE.test(posix.basename(path))) return "lockfile";
  if ((after ?? before)?.mode === SUBMODULE_MODE) return "submodule";
  if (binary) return "binary";
  return status === "modified" && !hunks && before?.mode === after?.mode ? "line endings only" : undefined;
}

/** What `.gitattributes` says through `linguist-generated`, either way. */
async function declaredGenerated(root: string, diffs: FileDiff[]): Promise<Map<string, boolean>> {
  const input = diffs.map(({ path }) => `${path}\0`).join("");
  const fields = (await gitOutput(root, ["check-attr", "-z", "--stdin", "linguist-generated"], { input })).split("\0");
  const declared = new Map<string, boolean>();
  for (let index = 0; index + 2 < fields.length; index += 3) {
    const value = fields[index + 2];
    if (value !== "unspecified") declared.set(fields[index] ?? "", value === "set" || value === "true");
  }
  return declared;
}

async function looksGenerated(directory: string, { path, before, hunks }: FileDiff): Promise<boolean> {
  if (GENERATED_NAME.test(path)) return true;
  // A change must not excuse itself from review by adding the header to a file that people wrote.
  if (before && addsHeader(hunks)) return false;
  const absolute = join(directory, path);
  if (!(await lstat(absolute).catch(() => undefined))?.isFile()) return false;
  const file = await open(absolute);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEADER_BYTES));
    return GENERATED_HEADER.test(buffer.toString("utf8", 0, bytesRead));
  } finally {
    await file.close();
  }
}

function addsHeader(hunks: string): boolean {
  const headers = diffLines(hunks).filter(({ text }) => GENERATED_HEADER.test(text.slice(0, HEADER_BYTES)));
  return headers[0]?.kind === "added" && headers[0].line <= HEADER_LINES;
}
