import type { Ledger } from "../anchors/ledger.ts";
import type { CallRecord } from "../conversation/call-record.ts";
import type { Servers } from "../lsp/servers.ts";
import type { ShownLines } from "../output/shown-in-message.ts";
import type { FileToolsSettings } from "../settings/schema.ts";

/** What a tool needs besides its arguments. */
export interface ToolContext {
  cwd: string;
  settings: FileToolsSettings;
  ledger: Ledger;
  servers(): Promise<Servers>;
  /** What becomes of a `write` call in later requests. Without a model's message, the result is whole. */
  callRecord?(): CallRecord;
  /** What other calls of the same message have shown. A script's calls have none, since the model sees no result of theirs. */
  shownLines?: ShownLines | undefined;
  /** Whether the model has our `read`. It has, unless this says otherwise. */
  canRead?(): boolean;
  /** Has the errors that a write adds reported, on this result or a later one. */
  noteWrite?(path: string, before: Buffer | undefined): void;
  /** Whether the message holds other writes, whose errors are reported together after the last. */
  isCheckedWithOthers?(): boolean;
  /** Names the prompt that the call serves, for `/undo-edits`. */
  undoKey?: string | undefined;
  signal?: AbortSignal | undefined;
  /** Tells the user what slow work is doing. */
  progress(status: string): void;
}
