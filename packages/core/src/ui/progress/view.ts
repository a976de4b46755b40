import type { Line } from "../frame.ts";

export interface Progress {
  signal: AbortSignal;
  /** Replaces the lines under the title. Where they do not all fit, the first and the last few are shown. */
  onProgress(lines: readonly Line[]): void;
}

export interface ProgressView {
  title: string;
  /** Aborted when Pi ends or replaces the session. That stops the work, and `ctx` is not touched again. */
  closed: AbortSignal;
  /** Stops the work too. */
  signal?: AbortSignal;
  /** Names the widget that an RPC client is sent, or the footer's status. Without it, only a terminal shows anything. */
  key?: string;
  /** One line in the footer, for work that leaves the editor and Esc to the user and the agent. */
  inFooter?: boolean;
  /** Leaves the editor to the user. Esc there stops the work, and still reaches Pi. */
  aboveEditor?: boolean;
  /** "Esc cancels" by default. */
  hint?: string;
}

export type Work<T> = (progress: Progress) => Promise<T>;

/** The work failed after the user pressed Esc, so there is no fault to explain. It has the message of its cause. */
export class CancelledError extends Error {
  override readonly name = "CancelledError";
}
