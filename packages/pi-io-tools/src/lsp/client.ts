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
import { Connection, REQUEST_TIMEOUT_MS } from "./connection.ts";
import type { ServerProgram, ServerSpec } from "./spec.ts";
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
const PROVIDERS = {
  "textDocument/references": "referencesProvider",
  "textDocument/definition": "definitionProvider",
  "textDocument/diagnostic": "diagnosticProvider",
} as const;
type Method = keyof typeof PROVIDERS;

/** The same offsets, with lines that the protocol and we count alike. */
export function serverText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r(?!\n)/g, "\n");
}

/** One running language server. */
export class LanguageClient {
  readonly spec: ServerSpec;
  /** With its version. */
  readonly name: string;
  readonly program: ServerProgram;
  readonly connection: Connection;
  readonly #root: string;
  readonly #documents = new Map<string, string>();
  #capabilities: ServerCapabilities = {};
  /** The methods that it took on after it had started. */
  readonly #registered = new Set<string>();
  #version = 0;

  constructor(spec: ServerSpec, program: ServerProgram, root: string) {
    this.spec = spec;
    this.name = program.name;
    this.program = program;
    this.#root = root;
    this.connection = new Connection(program, root, (method, params) => this.#answer(method, params));
  }

  get openCount(): number {
    return this.#documents.size;
  }

  /** Returns once the server is ready. */
  async initialise(signal: AbortSignal | undefined): Promise<void> {
    const { spec } = this;
    const uri = uriOf(this.#root);
    const capabilities = {
      window: { workDoneProgress: spec.diagnostics === "push" },
      workspace: { configuration: true, workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
      textDocument:
        spec.diagnostics === "pull"
          ? { diagnostic: { dynamicRegistration: true } }
          : { publishDiagnostics: { versionSupport: true } },
    };
    const params = {
      processId: process.pid,
      rootUri: uri,
      workspaceFolders: [{ uri, name: "project" }],
      capabilities,
      initializationOptions: spec.initializationOptions,
    };
    this.#capabilities = (await this.connection.request<InitializeResult>("initialize", params, signal)).capabilities;
    this.connection.notify("initialized", {});
    await this.connection.wait(spec.ready(this.connection), REQUEST_TIMEOUT_MS, signal);
  }

  /** Makes the server see `text` for a file, whatever is on disk. */
  show(path: string, text: string): void {
    if (this.#documents.get(path) !== text) this.#send(path, text);
  }

  /** The text that the server was last given for a file. */
  shownText(path: string): string | undefined {
    return this.#documents.get(path);
  }

  /** Reports changes on disk. Rejects if the server does not confirm, where it should, that it has found new files. */
  async notice(events: readonly FileEvent[], signal: AbortSignal | undefined): Promise<void> {
    const { spec } = this;
    for (const { path } of events) {
      if (this.#documents.delete(path))
        this.connection.notify("textDocument/didClose", { textDocument: { uri: uriOf(path) } });
    }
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

  /** The errors of a file that has been shown. Rejects only when it is cancelled. */
  async errors(path: string, signal: AbortSignal | undefined): Promise<Checked> {
    const text = this.#documents.get(path);
    // Some servers answer for such a file too, with an empty list.
    if (text === undefined) return { status: "unchecked", reason: `${this.name} has not been shown the file` };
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
    if (report?.kind !== "full") throw new Error(`${this.name} gave no report.`);
    return report.items;
  }

  // What was pushed earlier may predate a change in another file, so the text is sent again and a new push awaited.
  // Even that may repeat old findings under the new version, so the last push before the server rests is taken.
  async #push(path: string, text: string, signal: AbortSignal | undefined): Promise<Diagnostic[]> {
    const sent = this.#send(path, text);
    const pushed = Promise.withResolvers<void>();
    let found: Diagnostic[] = [];
    const stop = this.connection.listen("textDocument/publishDiagnostics", (params: PublishDiagnosticsParams) => {
      if (pathOf(params.uri, this.#root) !== path || (params.version ?? sent) < sent) return;
      found = params.diagnostics;
      pushed.resolve();
    });
    const settled = pushed.promise.then(() => this.connection.idle());
    await this.connection.wait(settled, PUSH_TIMEOUT_MS, signal).finally(stop);
    return found;
  }

  /** Returns the version that the text has. */
  #send(path: string, text: string): number {
    const textDocument = { uri: uriOf(path), version: ++this.#version };
    if (this.#documents.has(path)) {
      this.connection.notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    } else {
      const languageId = this.spec.languageId(path);
      this.connection.notify("textDocument/didOpen", { textDocument: { ...textDocument, languageId, text } });
    }
    this.#documents.set(path, text);
    return textDocument.version;
  }

  async #locate(method: Method, place: Place, extra: object, signal: AbortSignal | undefined): Promise<Place[]> {
    const { path, line, character } = place;
    const params = { textDocument: { uri: uriOf(path) }, position: { line, character }, ...extra };
    const found = await this.#request<Location | Location[] | null>(method, params, signal);
    return [found ?? []].flat().map(({ uri, range }) => ({
      path: pathOf(uri, this.#root),
      ...range.start,
      isWholeFile: range.start.line + range.start.character === 0 && (range.end.line > 0 || range.end.character === 0),
    }));
  }

  async #request<T>(method: Method, params: object, signal: AbortSignal | undefined): Promise<T> {
    const isOffered = this.#capabilities[PROVIDERS[method]] || this.#registered.has(method);
    if (!isOffered) throw new Error(`${this.name} does not offer ${method}.`);
    return this.connection.request<T>(method, params, signal);
  }

  #answer(method: string, params: unknown): unknown {
    if (method === "workspace/configuration")
      return (params as ConfigurationParams).items.map(({ section }) => this.spec.settings(this.#root, section));
    if (method === "client/registerCapability")
      for (const registration of (params as RegistrationParams).registrations)
        this.#registered.add(registration.method);
    return null;
  }
}
