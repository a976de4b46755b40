import { basename } from "node:path";
import type { ServerProgram, ServerSpec } from "./spec.ts";
import { uriOf } from "./uri.ts";

/** The parameters of `initialize`. */
export function handshake(spec: ServerSpec, program: ServerProgram, root: string): object {
  const folders = program.folders?.length ? program.folders : [root];
  const diagnostics =
    spec.diagnostics === "pull"
      ? { diagnostic: { dynamicRegistration: true } }
      : { publishDiagnostics: { versionSupport: true } };
  return {
    processId: process.pid,
    rootUri: uriOf(root),
    workspaceFolders: folders.map((folder) => ({ uri: uriOf(folder), name: basename(folder) })),
    capabilities: {
      window: { workDoneProgress: spec.diagnostics === "push" },
      workspace: { configuration: true, workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
      textDocument: diagnostics,
      experimental: { serverStatusNotification: true },
    },
    initializationOptions: program.options ?? spec.initializationOptions,
  };
}
