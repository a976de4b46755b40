import type { SessionEntry } from "@earendil-works/pi-coding-agent";

type Line = { path: string; line: number; text: string };

const keyOf = ({ path, line, text }: Line): string => `${path}\0${line}\0${text}`;

/** The lines that the results of one message have shown so far. The model reads them together. */
export class ShownLines {
  readonly #keys = new Set<string>();

  add(lines: readonly Line[]): void {
    for (const line of lines) this.#keys.add(keyOf(line));
  }

  hasAll(lines: readonly Line[]): boolean {
    return lines.every((line) => this.#keys.has(keyOf(line)));
  }
}

/** Starts afresh with each of the model's messages. */
export class ShownInMessage {
  #message: string | undefined;
  #lines = new ShownLines();

  current(branch: readonly SessionEntry[]): ShownLines {
    const message = branch.findLast((entry) => entry.type === "message" && entry.message.role === "assistant")?.id;
    if (message !== this.#message) this.#lines = new ShownLines();
    this.#message = message;
    return this.#lines;
  }
}
