// A language server with nothing of ours in front of it: the baseline for time, and the authority on ranges.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  createMessageConnection,
  type DocumentSymbol,
  type Location,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver-protocol/node";
import { TOOLCHAIN_ENV, testdir } from "../../testkit/index.ts";
import { textOf } from "../projects/project.ts";
import type { Candidate } from "../semantics/random-renames.ts";

/** The fields by which the four servers tell their state. */
interface Status {
  token?: string;
  value?: { kind?: string };
  quiescent?: boolean;
  type?: string;
}

export interface ServerUse {
  /** `scratch` is an empty folder for its caches. */
  command(scratch: string): [program: string, ...args: string[]];
  /** Whether this notification says that its answers are now complete. */
  isReady(method: string, status: Status): boolean;
}

export interface BareServer {
  symbols(path: string): Promise<DocumentSymbol[]>;
  references(at: Candidate): Promise<Location[]>;
  stop(): Promise<void>;
}

const CAPABILITIES = {
  textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
  window: { workDoneProgress: true },
  experimental: { serverStatusNotification: true },
};

/** Starts the server, opens `firstFile` and waits until it is ready. */
export async function startBareServer(
  cwd: string,
  { language, server }: { language: string; server: ServerUse },
  firstFile: string,
): Promise<BareServer> {
  const scratch = testdir();
  const [program, ...args] = server.command(scratch);
  const env = { ...process.env, ...TOOLCHAIN_ENV, CARGO_TARGET_DIR: scratch };
  const child = spawn(program, args, { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const ready = Promise.withResolvers<void>();
  const onStatus = (method: string, status: unknown): void => {
    if (server.isReady(method, status as Status)) ready.resolve();
  };
  connection.onNotification(onStatus);
  connection.onUnhandledProgress((progress) => onStatus("$/progress", progress));
  connection.onRequest(() => null);
  connection.listen();

  const opened = new Set<string>();
  const open = async (path: string): Promise<{ uri: string }> => {
    const uri = pathToFileURL(join(cwd, path)).href;
    const textDocument = { uri, languageId: language, version: 1, text: textOf({ cwd }, path) };
    if (!opened.has(path)) await connection.sendNotification("textDocument/didOpen", { textDocument });
    opened.add(path);
    return { uri };
  };

  const rootUri = pathToFileURL(cwd).href;
  await connection.sendRequest("initialize", { processId: process.pid, rootUri, capabilities: CAPABILITIES });
  await connection.sendNotification("initialized", {});
  await open(firstFile);
  await Promise.race([ready.promise, exited]);

  return {
    symbols: async (path) => connection.sendRequest("textDocument/documentSymbol", { textDocument: await open(path) }),
    references: async ({ path, line, column }) =>
      connection.sendRequest("textDocument/references", {
        textDocument: await open(path),
        position: { line: line - 1, character: column - 1 },
        context: { includeDeclaration: true },
      }),
    async stop() {
      await connection.sendRequest("shutdown");
      connection.dispose();
      child.kill("SIGKILL");
      await exited;
    },
  };
}
