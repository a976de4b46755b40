import type { Ledger } from "../anchors/ledger.ts";
import type { Servers } from "../semantics/servers.ts";
import type { FileToolsSettings } from "../settings/schema.ts";

/** What a tool needs besides its arguments. */
export interface Call {
  cwd: string;
  settings: FileToolsSettings;
  ledger: Ledger;
  servers(): Promise<Servers>;
  signal?: AbortSignal | undefined;
  /** Tells the user what slow work is doing. */
  progress(status: string): void;
}
