import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isInside } from "pi-workbench-core/host";
import { oneLine } from "pi-workbench-core/host/text";
import { describeOutcome, runProcess, succeeded } from "pi-workbench-core/process";
import { textOnDisk } from "../../files/layout.ts";
import { cacheFor } from "../../lsp/cache.ts";
import type { Checked, CompileError } from "../../lsp/client.ts";
import type { Launch, ProjectCheck } from "../../lsp/spec.ts";

interface Span {
  file_name: string;
  line_start: number;
  is_primary: boolean;
  label: string | null;
  expansion: { span: Span } | null;
}

interface CargoLine {
  message?: { level: string; message: string; code: { code: string } | null; spans: Span[] };
}

/** rustup would otherwise fetch whichever toolchain the project names. */
export const NO_DOWNLOADS = { RUSTUP_AUTO_INSTALL: "0" };
const CHECK_TIMEOUT_MS = 10 * 60_000;

/** The manifest of each workspace, and of each package that is in none. */
export function topManifests({ files, root }: Pick<Launch, "files" | "root">): string[] {
  const manifests = files.filter(
    (path) =>
      basename(path) === "Cargo.toml" &&
      existsSync(path) &&
      !/[\\/](?:vendor|target|fixtures)[\\/]/.test(path.slice(root.length)),
  );
  const workspaces = manifests.filter((path) => /^\s*\[workspace\b/m.test(textOnDisk(path) ?? ""));
  return manifests.filter(
    (path) => workspaces.includes(path) || !workspaces.some((top) => isInside(dirname(top), path)),
  );
}

export function targetFolder({ cacheKey }: Launch, user: "check" | "server"): string {
  return join(cacheFor("cargo", cacheKey), user);
}

/** Cargo writes a lock file where there is none. The returned function removes those that are new. */
export function watchLocks(manifests: readonly string[]): () => void {
  const absent = manifests.map((path) => join(dirname(path), "Cargo.lock")).filter((path) => !existsSync(path));
  return () => {
    for (const path of absent) rmSync(path, { force: true });
  };
}

/** rust-analyzer alone misses unknown names, moved values and most else. */
export const CARGO_CHECK: ProjectCheck = {
  name: "cargo check",
  async run(launch) {
    const errors = new Map<string, CompileError>();
    const manifests = topManifests(launch);
    if (manifests.length === 0) return { status: "unchecked", reason: "the project has no Cargo.toml" };
    for (const manifest of manifests) {
      const removeNewLock = watchLocks([manifest]);
      const checked = await checkWorkspace(manifest, launch).finally(removeNewLock);
      if (checked.status === "unchecked") return checked;
      // A library and its tests are built apart, and report the same error.
      for (const error of checked.errors) errors.set(JSON.stringify(error), error);
    }
    return { status: "checked", errors: [...errors.values()] };
  },
};

async function checkWorkspace(manifest: string, launch: Launch): Promise<Checked> {
  const { signal } = launch;
  const cwd = dirname(manifest);
  const args = ["check", "--workspace", "--all-targets", "--keep-going", "--message-format=json", "--quiet"];
  const env = { ...process.env, ...NO_DOWNLOADS, CARGO_TARGET_DIR: targetFolder(launch, "check") };
  const { outcome, stdout, stderr } = await runProcess("cargo", args, {
    cwd,
    env,
    signal,
    timeoutMs: CHECK_TIMEOUT_MS,
  });
  signal?.throwIfAborted();
  const errors = stdout
    .split("\n")
    .filter((line) => line.startsWith('{"reason":"compiler-message"'))
    .flatMap((line) => errorIn(JSON.parse(line), cwd));
  if (succeeded(outcome) || errors.length > 0) return { status: "checked", errors };
  return { status: "unchecked", reason: `${describeOutcome("cargo check", outcome)}: ${oneLine(stderr.trim(), 300)}` };
}

function errorIn({ message }: CargoLine, cwd: string): CompileError[] {
  const primary = message?.level === "error" ? message.spans.find((span) => span.is_primary) : undefined;
  if (!message || !primary) return [];
  // An error inside a library's macro is shown where the macro is used.
  let span = primary;
  while (span.expansion && !isInside(cwd, resolve(cwd, span.file_name))) span = span.expansion.span;
  const text = primary.label ? `${message.message}: ${primary.label}` : message.message;
  return [
    { path: resolve(cwd, span.file_name), line: span.line_start - 1, code: message.code?.code ?? "", message: text },
  ];
}
