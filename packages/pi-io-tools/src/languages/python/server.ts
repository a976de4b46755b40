import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import { SCRIPT_RUNTIME } from "pi-workbench-core/process";
import type { LogMessageParams } from "vscode-languageserver-protocol";
import { findUp } from "../../files/find-up.ts";
import type { Located, ServerEvents, ServerSpec } from "../../lsp/spec.ts";

const require = createRequire(import.meta.url);
const ENVIRONMENTS = [".venv", "venv"];

export function pyrightServer(isSource: (path: string) => boolean): ServerSpec {
  return {
    locate,
    rootMarkers: ["pyproject.toml"],
    languageId: () => "python",
    isSource,
    settings: (root, section) =>
      section === "python" ? { pythonPath: interpreterIn(root), analysis: { autoSearchPaths: true } } : {},
    ready: filesListed,
    rescanned: filesListed,
    // Asked to push, it checks every file that is opened, which a lookup does not need.
    diagnostics: "pull",
    configuration: /^(?:pyrightconfig\.json|pyproject\.toml|requirements.*\.txt|(?:uv|poetry|Pipfile)\.lock)$/,
    installMarks: ENVIRONMENTS,
    authority(root) {
      const shown = (path: string | undefined): string | undefined => path && displayPath(root, path);
      const configuration = shown(findUp(root, "pyrightconfig.json", "pyproject.toml")) ?? "no configuration";
      return `${configuration}, ${shown(interpreterIn(root)) ?? "the Python on PATH"}`;
    },
  };
}

function locate(): Located {
  try {
    const { version }: { version: string } = require("pyright/package.json");
    const command = [...SCRIPT_RUNTIME.command, require.resolve("pyright/langserver.index.js"), "--stdio"];
    return { name: `Pyright ${version}`, command, env: SCRIPT_RUNTIME.env };
  } catch {
    return { missing: "Pyright is not installed. Reinstall pi-io-tools, or use grep." };
  }
}

// Asked before it has listed the project's files, Pyright answers from the few that it knows, and says nothing.
function filesListed(events: ServerEvents): Promise<void> {
  const isDone = ({ message }: LogMessageParams): boolean => /^(?:Found \d+|No) source files?/.test(message);
  return events.notified("window/logMessage", isDone);
}

function interpreterIn(root: string): string | undefined {
  return [...ENVIRONMENTS.map((name) => join(root, name)), process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX]
    .flatMap((folder) => (folder ? [join(folder, "bin/python"), join(folder, "Scripts/python.exe")] : []))
    .find((path) => existsSync(path));
}
