import { basename, dirname } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import { oneLine } from "pi-workbench-core/host/text";
import type { LogMessageParams, ShowMessageParams } from "vscode-languageserver-protocol";
import { findUp } from "../../files/find-up.ts";
import { findProgram, onPath } from "../../lsp/programs.ts";
import type { Launch, Located, ServerSpec } from "../../lsp/spec.ts";

const GOPLS = { name: "gopls", probe: ["version"], install: "go install golang.org/x/tools/gopls@latest" };
const OPTIONS = { pullDiagnostics: true, staticcheck: false, diagnosticsTrigger: "Save" };
const ERROR = 1;
const LOAD_LOG = /go\/packages\.Load #\d+.*?\tdirectory=([^\n]+)/s;

export const GOPLS_SERVER: ServerSpec = {
  locate,
  rootMarkers: ["go.work", "go.mod"],
  languageId: () => "go",
  isSource: (path) => path.endsWith(".go"),
  initializationOptions: OPTIONS,
  settings: () => OPTIONS,
  // It holds every request back until it has loaded the project.
  ready: async () => {},
  watchHealth(events, report) {
    events.listen("window/showMessage", ({ type, message }: ShowMessageParams) => {
      if (type === ERROR && /load/i.test(message)) report(notLoaded(message));
    });
    // Of a module that `go list` refuses, only the log tells in time.
    events.listen("window/logMessage", ({ message }: LogMessageParams) => {
      const folder = LOAD_LOG.exec(message)?.[1];
      // Fixtures may be broken on purpose. Their tokens are unresolved, which a rename can settle.
      if (!folder || /[\\/]testdata(?:[\\/]|$)/.test(folder)) return;
      const refusal = /stderr: (go: [^\t]*)/.exec(message)?.[1];
      report(refusal && notLoaded(refusal.trim().replaceAll("\n", " ")), folder);
    });
  },
  problemWith: (_root, path) =>
    moduleOf(path) ? undefined : "A file is in no Go module, so gopls cannot follow its imports. Run `go mod init`.",
  refusesUnknownCode: true,
  diagnostics: "pull",
  configuration: /^go\.(?:mod|sum|work)$/,
  installMarks: ["vendor/modules.txt"],
  authority: (root, path) => displayPath(root, moduleOf(path) ?? "no go.mod"),
};

function notLoaded(reason: string): string {
  return `gopls could not load the project (${oneLine(reason, 300)}). Make \`go list ./...\` pass.`;
}

function moduleOf(path: string): string | undefined {
  return findUp(dirname(path), "go.mod");
}

async function locate(launch: Launch): Promise<Located> {
  const found = await findProgram(GOPLS, launch);
  if ("missing" in found) return found;
  if (onPath("go").length === 0)
    return { missing: "gopls needs go on PATH. Install Go, or add its bin folder to PATH." };
  const modules = launch.files.filter(
    (path) => basename(path) === "go.mod" && !/[\\/](?:testdata|vendor)[\\/]/.test(path.slice(launch.root.length)),
  );
  return { name: found.name, command: [found.path], folders: modules.map((path) => dirname(path)) };
}
