import { setTimeout as sleep } from "node:timers/promises";
import { isInside } from "pi-workbench-core/host";
import { messageOf } from "pi-workbench-core/host/text";
import type {
  ConfigurationParams,
  Diagnostic,
  DocumentDiagnosticReport,
  InitializeResult,
  Location,
  PublishDiagnosticsParams,
  RegistrationParams,
  ServerCapabilities,
} from "vscode-languageserver-protocol";
import { LSPErrorCodes, ResponseError } from "vscode-languageserver-protocol/node";
import { Connection, REQUEST_TIMEOUT_MS } from "./connection.ts";
import { Documents } from "./documents.ts";
import { handshake } from "./handshake.ts";
import type { ServerProgram, ServerSpec } from "./spec.ts";
import { pathOf, uriOf } from "./uri.ts";

export { serverText } from "./documents.ts";

/** A position as the server counts: lines and UTF-16 characters from 0. */
export interface Place {
  path: string;
  line: number;
  character: number;
  /** Set where an answer means a module, and not whatever stands at its start. */
  isWholeFile?: boolean;
}

export interface CompileError {
  path: string;
  /** From 0. */
  line: number;
  code: string;
  message: string;
}

/** Never a bare list, in which a server that cannot answer would read as no errors. */
export type Checked = { status: "checked"; errors: CompileError[] } | { status: "unchecked"; reason: string };

export type FileEvent = { path: string; change: "created" | "changed" | "deleted" };

const EVENT_TYPES = { created: 1, changed: 2, deleted: 3 };
const ERROR_SEVERITY = 1;
const RESCAN_TIMEOUT_MS = 4000;
const PUSH_TIMEOUT_MS = 30_000;
/** The first check of a heavy server waits for it to index its libraries. */
const HEAVY_PUSH_TIMEOUT_MS = 180_000;
/** The server dropped the request because something changed meanwhile. */
const INTERRUPTED: number[] = [LSPErrorCodes.ContentModified, LSPErrorCodes.ServerCancelled];
const MAX_ATTEMPTS = 10;
const RETRY_MS = 50;
const PROVIDERS = {
  "textDocument/references": "referencesProvider",
  "textDocument/definition": "definitionProvider",
  "textDocument/declaration": "declarationProvider",
  "textDocument/implementation": "implementationProvider",
  "textDocument/diagnostic": "diagnosticProvider",
} as const;
type Method = keyof typeof PROVIDERS;

/** One running language server. */
export class LanguageClient {
  readonly spec: ServerSpec;
  /** With its version. */
  readonly name: string;
  readonly program: ServerProgram;
  readonly connection: Connection;
  readonly #root: string;
  readonly #documents: Documents;
  #capabilities: ServerCapabilities = {};
  /** The methods that it took on after it had started. */
  readonly #registered = new Set<string>();
  /** What it says against its own answers, by folder. With no folder, that is against all of them. */
  readonly #health = new Map<string | undefined, string | undefined>();

  constructor(spec: ServerSpec, program: ServerProgram, root: string) {
    this.spec = spec;
    this.name = program.name;
    this.program = program;
    this.#root = root;
    this.connection = new Connection(program, root, (method, params) => this.#answer(method, params));
    this.#documents = new Documents(spec, this.connection, root);
  }

  get openCount(): number {
    return this.#documents.count;
  }

  /** Returns once the server is ready. */
  async initialise(signal: AbortSignal | undefined): Promise<void> {
    const { spec } = this;
    const params = handshake(spec, this.program, this.#root);
    spec.watchHealth?.(this.connection, (problem, folder) => this.#health.set(folder, problem));
    const ready = spec.ready(this.connection);
    this.#capabilities = (await this.connection.request<InitializeResult>("initialize", params, signal)).capabilities;
    this.connection.notify("initialized", {});
    await this.connection.wait(ready, REQUEST_TIMEOUT_MS, signal);
  }

  /** Makes the server see `text` for a file, whatever is on disk. */
  show(path: string, text: string): void {
    if (this.#documents.textOf(path) !== text) this.#documents.send(path, text);
  }

  /** The text that the server was last given for a file. */
  shownText(path: string): string | undefined {
    return this.#documents.textOf(path);
  }

  /** Reports changes on disk. Rejects if the server does not confirm, where it should, that it has found new files. */
  async notice(events: readonly FileEvent[], signal: AbortSignal | undefined): Promise<void> {
    const { spec } = this;
    for (const { path } of events) this.#documents.forget(path);
    const changes = events.map(({ path, change }) => ({ uri: uriOf(path), type: EVENT_TYPES[change] }));
    this.connection.notify("workspace/didChangeWatchedFiles", { changes });
    if (spec.rescanned && events.some(({ change }) => change !== "changed"))
      await this.connection.wait(spec.rescanned(this.connection), RESCAN_TIMEOUT_MS, signal);
  }

  references(place: Place, signal: AbortSignal | undefined): Promise<Place[]> {
    return this.#locate("textDocument/references", place, { context: { includeDeclaration: true } }, signal);
  }

  async definitions(place: Place, signal: AbortSignal | undefined): Promise<Place[]> {
    const places = await this.#locate("textDocument/definition", place, {}, signal);
    return this.spec.firstDefinitionOnly ? places.slice(0, 1) : places;
  }

  /** The members that one overrides or implements, and those that override or implement it, as far as the server tells. */
  async overrides(place: Place, signal: AbortSignal | undefined): Promise<Place[]> {
    const methods = (["textDocument/declaration", "textDocument/implementation"] as const).filter((method) =>
      this.#offers(method),
    );
    return (await Promise.all(methods.map((method) => this.#locate(method, place, {}, signal)))).flat();
  }

  /** Resolves once answers take in these files, which have been shown. */
  async build(paths: readonly string[], signal: AbortSignal | undefined): Promise<void> {
    if (this.spec.isIncluded) await Promise.all(paths.map((path) => this.#documents.build(path, signal)));
  }

  /** Why its answers for these files cannot be relied on, each with the way out. */
  problemsWith(paths: readonly string[]): string[] {
    const byFile = paths.map((path) => this.spec.problemWith?.(this.#root, path));
    const admitted = [...this.#health]
      .filter(([folder]) => folder === undefined || paths.some((path) => isInside(folder, path)))
      .map(([, problem]) => problem);
    return [...new Set([this.program.problem, ...admitted, ...byFile])].filter((problem) => problem !== undefined);
  }

  /** The errors of a file that has been shown. Rejects only when it is cancelled. */
  async errors(path: string, signal: AbortSignal | undefined): Promise<Checked> {
    const text = this.#documents.textOf(path);
    // Some servers answer for such a file too, with an empty list.
    if (text === undefined) return { status: "unchecked", reason: `${this.name} has not been shown the file` };
    const [problem] = this.problemsWith([path]);
    if (problem) return { status: "unchecked", reason: problem.replace(/\.$/, "") };
    try {
      const found = await (this.spec.diagnostics === "pull"
        ? this.#pull(path, signal)
        : this.#push(path, text, signal));
      const errors = found
        .filter(({ severity = ERROR_SEVERITY }) => severity === ERROR_SEVERITY)
        .map(({ range, code, message }) => ({
          path,
          line: range.start.line,
          code: String(code),
          message: typeof message === "string" ? message : message.value,
        }));
      return { status: "checked", errors };
    } catch (error) {
      signal?.throwIfAborted();
      return { status: "unchecked", reason: messageOf(error).replace(/\.$/, "") };
    }
  }

  async #pull(path: string, signal: AbortSignal | undefined): Promise<Diagnostic[]> {
    const params = { textDocument: { uri: uriOf(path) } };
    const report = await this.#request<DocumentDiagnosticReport | null>("textDocument/diagnostic", params, signal);
    // Not every server says that its report is a full one.
    if (!report || !("items" in report)) throw new Error(`${this.name} gave no report.`);
    return report.items ?? [];
  }

  // What was pushed earlier may predate a change in another file, so the text is sent again and a new push awaited.
  // Even that may repeat old findings under the new version, so the last push before the server rests is taken.
  async #push(path: string, text: string, signal: AbortSignal | undefined): Promise<Diagnostic[]> {
    if (this.spec.isIncluded) return this.#documents.build(path, signal);
    const sent = this.#documents.send(path, text);
    const pushed = Promise.withResolvers<void>();
    let found: Diagnostic[] = [];
    const stop = this.connection.listen("textDocument/publishDiagnostics", (params: PublishDiagnosticsParams) => {
      if (pathOf(params.uri, this.#root) !== path || (params.version ?? sent) < sent) return;
      found = params.diagnostics;
      pushed.resolve();
    });
    const { recheck } = this.spec;
    const settled = recheck
      ? recheck(this.connection, uriOf(path), signal).then(() => pushed.promise)
      : pushed.promise.then(() => this.connection.idle());
    const timeoutMs = this.spec.isHeavy ? HEAVY_PUSH_TIMEOUT_MS : PUSH_TIMEOUT_MS;
    await this.connection.wait(settled, timeoutMs, signal).finally(stop);
    return found;
  }

  async #locate(method: Method, place: Place, extra: object, signal: AbortSignal | undefined): Promise<Place[]> {
    const { path, line } = place;
    const character = place.character + Number(this.spec.asksInsideNames ?? false);
    const params = { textDocument: { uri: uriOf(path) }, position: { line, character }, ...extra };
    await this.build([path], signal);
    const found = await this.#request<Location | Location[] | null>(method, params, signal).catch((error) => {
      if (this.spec.refusesUnknownCode && error instanceof ResponseError && !signal?.aborted) return null;
      throw error;
    });
    return [found ?? []].flat().map(({ uri, range }) => ({
      path: pathOf(uri, this.#root),
      ...range.start,
      isWholeFile: range.start.line + range.start.character === 0 && (range.end.line > 0 || range.end.character === 0),
    }));
  }

  async #request<T>(method: Method, params: object, signal: AbortSignal | undefined): Promise<T> {
    if (!this.#offers(method)) throw new Error(`${this.name} does not offer ${method}.`);
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.connection.request<T>(method, params, signal);
      } catch (error) {
        const isInterrupted = error instanceof ResponseError && INTERRUPTED.includes(error.code);
        if (!isInterrupted || attempt === MAX_ATTEMPTS) throw error;
        await sleep(RETRY_MS * attempt, undefined, { signal });
      }
    }
  }

  #offers(method: Method): boolean {
    return Boolean(this.#capabilities[PROVIDERS[method]]) || this.#registered.has(method);
  }

  #answer(method: string, params: unknown): unknown {
    if (method === "workspace/configuration")
      return (params as ConfigurationParams).items.map(({ section }) =>
        this.spec.settings(this.#root, section, this.program),
      );
    if (method === "client/registerCapability")
      for (const registration of (params as RegistrationParams).registrations)
        this.#registered.add(registration.method);
    return null;
  }
}
