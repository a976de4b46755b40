import type { Comments } from "./feedback.ts";
import type { Passage } from "./passages.ts";

export interface ScreenContent {
  title: string;
  passages: Passage[];
  /** A unified diff from the last revision. */
  changes: string | undefined;
  notes: string[];
  comments: Comments;
}

/** Kept while the screen is closed for a dialog. `cursor` and `scroll` count drawn rows. */
export interface ScreenState {
  page: "plan" | "changes";
  cursor: number;
  scroll: number;
  /** Shown until the next key. */
  problem?: string | undefined;
}

export type ScreenAction = { kind: "approve" | "feedback" | "edit" | "close" } | { kind: "comment"; passage: string };
