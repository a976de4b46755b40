import type { Diagnostic, PublishDiagnosticsParams } from "vscode-languageserver-protocol";
import { textOnDisk } from "../files/layout.ts";
import { type Connection, REQUEST_TIMEOUT_MS } from "./connection.ts";
import type { ServerSpec } from "./spec.ts";
import { pathOf, uriOf } from "./uri.ts";

interface Document {
  text: string;
  version: number;
  /** Ends with the first push for this version. */
  build: PromiseWithResolvers<Diagnostic[]>;
  /** Whether a file that it may include has changed since it was sent. */
  isStale: boolean;
}

/** The same offsets, with lines that the protocol and we count alike. */
export function serverText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r(?!\n)/g, "\n");
}

/** The files that a server has been shown. */
export class Documents {
  readonly #spec: ServerSpec;
  readonly #connection: Connection;
  readonly #open = new Map<string, Document>();
  #version = 0;

  constructor(spec: ServerSpec, connection: Connection, root: string) {
    this.#spec = spec;
    this.#connection = connection;
    connection.listen("textDocument/publishDiagnostics", ({ uri, version, diagnostics }: PublishDiagnosticsParams) => {
      const document = this.#open.get(pathOf(uri, root));
      if (document && document.version === version) document.build.resolve(diagnostics);
    });
  }

  get count(): number {
    return this.#open.size;
  }

  textOf(path: string): string | undefined {
    return this.#open.get(path)?.text;
  }

  /** Returns the version that the text has. */
  send(path: string, text: string): number {
    const { isIncluded } = this.#spec;
    if (isIncluded?.(path) && text !== (this.textOf(path) ?? serverText(textOnDisk(path) ?? ""))) this.#outdateAll();
    // Such a server would go on answering from its last build until it had caught up.
    if (isIncluded) this.#close(path);
    const textDocument = { uri: uriOf(path), version: ++this.#version };
    if (this.#open.has(path)) {
      this.#connection.notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    } else {
      const languageId = this.#spec.languageId(path);
      this.#connection.notify("textDocument/didOpen", { textDocument: { ...textDocument, languageId, text } });
    }
    this.#open.set(path, { text, version: textDocument.version, build: Promise.withResolvers(), isStale: false });
    return textDocument.version;
  }

  /** For a file that has changed on disk. */
  forget(path: string): void {
    if (this.#spec.isIncluded?.(path)) this.#outdateAll();
    this.#close(path);
  }

  /** For a server that builds each file apart: resolves, with what it found, once it has built one from the texts that hold now. */
  async build(path: string, signal: AbortSignal | undefined): Promise<Diagnostic[]> {
    const known = this.#open.get(path);
    if (!this.#spec.isIncluded || !known) return [];
    if (known.isStale) this.send(path, known.text);
    const { build } = this.#open.get(path) ?? known;
    return this.#connection.wait(build.promise, REQUEST_TIMEOUT_MS, signal);
  }

  #outdateAll(): void {
    for (const document of this.#open.values()) document.isStale = true;
  }

  #close(path: string): void {
    if (this.#open.delete(path))
      this.#connection.notify("textDocument/didClose", { textDocument: { uri: uriOf(path) } });
  }
}
