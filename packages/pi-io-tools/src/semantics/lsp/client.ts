import { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { describeOutcome, type RunningProcess, startProcess } from "pi-workbench-core/process";
import {
  CancellationTokenSource,
  type ConfigurationParams,
  createMessageConnection,
  type Diagnostic,
  type Location,
  type LogMessageParams,
  type MessageConnection,
} from "vscode-languageserver-protocol/node";
import type { Provider } from "./providers.ts";
import { pathOf, uriOf } from "./uri.ts";

/** A position as the server counts: lines and UTF-16 characters from 0. */
export interface Place {
  path: string;
  line: number;
  character: number;
  /** Set where an answer means a module, and not whatever stands at its start. */
  isWholeFile?: boolean;
}

export interface CompileError {
  line: number;
  code: string;
  message: string;
}

export type FileEvent = { path: string; change: "created" | "changed" | "deleted" };

export class ServerStopped extends Error {
  override readonly name = "ServerStopped";
}

const EVENT_TYPES = { created: 1, changed: 2, deleted: 3 };
const REQUEST_TIMEOUT_MS = 300_000;
const HUNG_AFTER_MS = 1500;
const CAPABILITIES = {
  workspace: { configuration: true, workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
  // With this, Pyright checks a file when asked and not whenever one is opened.
  textDocument: { diagnostic: { dynamicRegistration: true } },
};

/** One running language server. */
export class LanguageClient {
  readonly provider: Provider;
  readonly #root: string;
  readonly #process: RunningProcess;
  readonly #connection: MessageConnection | undefined;
  readonly #ended: Promise<ServerStopped>;
  readonly #documents = new Map<string, string>();
  /** Requests that were cancelled, and that the server has yet to answer, as it must. */
  readonly #abandoned = new Set<Promise<unknown>>();
  #version = 0;
  #isRunning = true;
  #onScanned: (() => void) | undefined;

  constructor(provider: Provider, root: string) {
    this.provider = provider;
    this.#root = root;
    const [command = "", ...args] = provider.command();
    this.#process = startProcess(command, args, {
      cwd: root,
      env: { ...process.env, ...provider.env },
      stdio: ["pipe", "pipe", "ignore"],
    });
    const { stdin, stdout } = this.#process.child ?? {};
    // A failed write would be an unhandled rejection inside the transport. The server's exit reports it instead.
    const input = new Writable({ write: (chunk, _encoding, next) => void stdin?.write(chunk, () => next()) });
    this.#connection = stdout ? createMessageConnection(stdout, input) : undefined;
    this.#ended = this.#process.done.then((outcome) => {
      this.#isRunning = false;
      this.#connection?.dispose();
      return new ServerStopped(`The language server stopped: ${describeOutcome(provider.name, outcome)}.`);
    });
    this.#connection?.onClose(() => void this.stop());
    this.#connection?.onRequest((method, params) =>
      method === "workspace/configuration"
        ? (params as ConfigurationParams).items.map(({ section }) => provider.settings(root, section))
        : null,
    );
    this.#connection?.onNotification("window/logMessage", ({ message }: LogMessageParams) => {
      if (provider.scanEnded?.test(message)) this.#onScanned?.();
    });
    this.#connection?.listen();
  }

  get isRunning(): boolean {
    return this.#isRunning;
  }

  get openCount(): number {
    return this.#documents.size;
  }

  /** Whether it has left a cancelled request unanswered, even after a moment's grace. */
  async isHung(): Promise<boolean> {
    if (this.#abandoned.size === 0) return false;
    const answered = Promise.allSettled(this.#abandoned).then(() => false);
    this.#abandoned.clear();
    return Promise.race([answered, sleep(HUNG_AFTER_MS, true, { ref: false })]);
  }

  async initialise(signal: AbortSignal | undefined): Promise<void> {
    const uri = uriOf(this.#root);
    const workspaceFolders = [{ uri, name: "project" }];
    const { initializationOptions } = this.provider;
    await this.#request(
      "initialize",
      { processId: process.pid, rootUri: uri, workspaceFolders, capabilities: CAPABILITIES, initializationOptions },
      signal,
    );
    this.#notify("initialized", {});
    await this.#scan(REQUEST_TIMEOUT_MS, signal);
  }

  /** Makes the server see `text` for a file, whatever is on disk. */
  show(path: string, text: string): void {
    const known = this.#documents.get(path);
    if (known === text) return;
    this.#documents.set(path, text);
    const textDocument = { uri: uriOf(path), version: ++this.#version };
    if (known !== undefined) this.#notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    else
      this.#notify("textDocument/didOpen", {
        textDocument: { ...textDocument, languageId: this.provider.languageId(path), text },
      });
  }

  /** The text that the server was last given for a file. */
  shownText(path: string): string | undefined {
    return this.#documents.get(path);
  }

  /** Reports changes on disk. Rejects if the server does not confirm, where it should, that it has found new files. */
  async notice(events: readonly FileEvent[], signal: AbortSignal | undefined): Promise<void> {
    for (const { path } of events) {
      if (this.#documents.delete(path)) this.#notify("textDocument/didClose", { textDocument: { uri: uriOf(path) } });
    }
    this.#notify("workspace/didChangeWatchedFiles", {
      changes: events.map(({ path, change }) => ({ uri: uriOf(path), type: EVENT_TYPES[change] })),
    });
    if (events.some(({ change }) => change !== "changed")) await this.#scan(4000, signal);
  }

  references(place: Place, signal: AbortSignal | undefined): Promise<Place[]> {
    return this.#locate("textDocument/references", place, { context: { includeDeclaration: true } }, signal);
  }

  async definitions(place: Place, signal: AbortSignal | undefined): Promise<Place[]> {
    const places = await this.#locate("textDocument/definition", place, {}, signal);
    // TypeScript follows a callee's declaration with that of its signature, which is another binding.
    return this.provider.family === "script" ? places.slice(0, 1) : places;
  }

  async errors(path: string, signal: AbortSignal | undefined): Promise<CompileError[]> {
    const report = await this.#request<{ items?: Diagnostic[] }>(
      "textDocument/diagnostic",
      { textDocument: { uri: uriOf(path) } },
      signal,
    );
    return (report.items ?? [])
      .filter(({ severity }) => severity === 1)
      .map(({ range, code, message }) => ({
        line: range.start.line,
        code: String(code),
        message: typeof message === "string" ? message : message.value,
      }));
  }

  async stop(): Promise<void> {
    this.#isRunning = false;
    await this.#process.stop();
  }

  async #locate(
    method: string,
    { path, line, character }: Place,
    extra: object,
    signal: AbortSignal | undefined,
  ): Promise<Place[]> {
    const params = { textDocument: { uri: uriOf(path) }, position: { line, character }, ...extra };
    const found = await this.#request<Location | Location[] | null>(method, params, signal);
    return [found ?? []].flat().map(({ uri, range }) => ({
      path: pathOf(uri, this.#root),
      ...range.start,
      isWholeFile: range.start.line + range.start.character === 0 && (range.end.line > 0 || range.end.character === 0),
    }));
  }

  // Asked before it has listed the project's files, Pyright answers from the few that it knows, and says nothing.
  async #scan(timeoutMs: number, signal: AbortSignal | undefined): Promise<void> {
    if (!this.provider.scanEnded) return;
    const scanned = new Promise<void>((resolve) => {
      this.#onScanned = resolve;
    });
    await this.#guard(Promise.race([scanned, this.#ended.then((error) => Promise.reject(error))]), timeoutMs, signal);
  }

  #notify(method: string, params: object): void {
    if (this.#isRunning) this.#connection?.sendNotification(method, params).catch(() => {});
  }

  async #request<T>(method: string, params: object, signal: AbortSignal | undefined): Promise<T> {
    signal?.throwIfAborted();
    const cancellation = new CancellationTokenSource();
    if (!this.#connection || !this.#isRunning) throw await this.#ended;
    const answer = this.#connection.sendRequest<T>(method, params, cancellation.token);
    try {
      return await this.#guard(answer, REQUEST_TIMEOUT_MS, signal);
    } catch (error) {
      if (!this.#isRunning) throw await this.#ended;
      cancellation.cancel();
      this.#abandoned.add(answer);
      throw error;
    }
  }

  #guard<T>(work: Promise<T>, timeoutMs: number, signal: AbortSignal | undefined): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const cancel = (): void => reject(signal?.reason);
    const timer = setTimeout(
      () => reject(new ServerStopped(`${this.provider.name} did not answer in ${timeoutMs / 1000} s.`)),
      timeoutMs,
    );
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    work.then(resolve, reject);
    return promise.finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
    });
  }
}
