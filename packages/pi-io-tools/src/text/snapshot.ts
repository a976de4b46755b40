import { createHash } from "node:crypto";
import { TextDocument } from "./document.ts";

/** A UTF-8 file's content at one moment. Many are kept, so only the bytes are held and lines are made when needed. */
export class Snapshot {
  readonly bytes: Buffer;
  #digest: string | undefined;
  #document: WeakRef<TextDocument> | undefined;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  static of(document: TextDocument): Snapshot {
    const snapshot = new Snapshot(Buffer.from(document.text));
    snapshot.#document = new WeakRef(document);
    return snapshot;
  }

  /** Names this content. Sessions store it, so it must never change. */
  get digest(): string {
    // fallow-ignore-next-line security-sink -- It names content and guards nothing.
    this.#digest ??= createHash("sha1").update(this.bytes).digest("base64url").slice(0, 16);
    return this.#digest;
  }

  get document(): TextDocument {
    const known = this.#document?.deref();
    if (known) return known;
    const document = new TextDocument(this.bytes.toString());
    this.#document = new WeakRef(document);
    return document;
  }
}
