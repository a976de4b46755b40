import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { ShownFile } from "../protocol/index.ts";
import { anchorFor } from "./anchor.ts";
import { Source } from "./source.ts";

const MAX_SOURCE_BYTES = 5 * 1024 * 1024;

/** Reads each file once for one result, and records the anchors given out so that they can be announced. */
export class SourceReader {
  readonly #root: string;
  readonly #sources = new Map<string, Promise<Source | undefined>>();
  readonly #shown = new Map<string, { text: string; anchors: Set<string> }>();

  constructor(root: string) {
    this.#root = root;
  }

  /** Undefined for anything but a readable UTF-8 text file of at most 5 MB. */
  read(path: string): Promise<Source | undefined> {
    const absolute = resolve(this.#root, path);
    const source = this.#sources.get(absolute) ?? readSource(absolute);
    this.#sources.set(absolute, source);
    return source;
  }

  /** Undefined when the file cannot be read or has no such line. */
  async anchor(path: string, line: number): Promise<string | undefined> {
    const source = await this.read(path);
    const text = source?.line(line);
    if (!source || text === undefined) return undefined;
    const absolute = resolve(this.#root, path);
    const shown = this.#shown.get(absolute) ?? { text: source.text, anchors: new Set<string>() };
    this.#shown.set(absolute, shown);
    const anchor = anchorFor(line, text);
    shown.anchors.add(anchor);
    return anchor;
  }

  /** The payload of the `anchorsShown` message. */
  shown(): ShownFile[] {
    return [...this.#shown].map(([path, { text, anchors }]) => ({ path, text, anchors: [...anchors] }));
  }
}

// Synchronous calls: for files this small, five trips to the thread pool cost several times the reading itself.
async function readSource(path: string): Promise<Source | undefined> {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_SOURCE_BYTES) return undefined;
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
    return text.includes("\0") ? undefined : new Source(text);
  } catch {
    return undefined;
  }
}
