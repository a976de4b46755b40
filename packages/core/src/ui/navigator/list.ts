import type { Canvas, Hint, Line } from "../frame.ts";

/** One row of the navigator, in plain text. `value` is the owner's own finding. */
export interface Item<Value> {
  /** Stays the same when the list is loaded again, so that the cursor and the selection can be restored. */
  key: string;
  value: Value;
  /** The heading that it is listed under. The items of a group stand together. */
  group: string;
  /** False for an aside, such as a score or a dismissed finding, which `i` shows and nothing selects. */
  isFinding: boolean;
  /** The key of the row that stands for this one until that is opened. A filter looks into every fold. */
  foldedInto?: string;
  /** Such a row. It is neither a finding nor an aside, and its members follow it. */
  isFold?: boolean;
  /** Empty where it has none. */
  severity: string;
  /** Such as `src/a.ts:12`. A long one loses its start. */
  place: string;
  subject: string;
  note: string;
  /** All that a search looks through, in lower case. */
  searchText: string;
}

export interface Menu<Result> {
  title: string;
  choices: { label: string; detail: string; result: Result }[];
}

/** What a command's key leads to. `close` ends the navigator, so that its owner can act and open it again. */
export type Effect<Result> =
  { kind: "close"; result: Result } | { kind: "menu"; menu: Menu<Result> } | { kind: "stay"; notice?: string };

/** A key of the owner's. It wins over a built-in key of the list, other than those that move and close. */
export interface Command<Value, Result> {
  keys: readonly string[];
  /** Its row on the help page. */
  help?: Hint;
  /** Off in a list that has no findings. */
  needsFindings?: boolean;
  /** `chosen` is the selection, or else the finding under the cursor. `current` may be an aside. */
  run(targets: { chosen: Value[]; current?: Value }): Effect<Result>;
}

/** Draws an expanded item. It aims to fit the canvas, and the navigator scrolls what does not. */
export type DrawDetails = (canvas: Canvas) => string[];

export interface Tally {
  label: string;
  counts: readonly string[];
}

/** All that the navigator knows of what it shows. */
export interface FindingList<Value, Result> {
  title: string;
  headline: string;
  /** Stands in for a headline that would take rows from the findings on a small screen. */
  shortHeadline?: string;
  /** Counts under the headline, a line for each label. The help page has those that do not fit. */
  overview?: readonly Tally[];
  warnings: readonly string[];
  statements: readonly string[];
  /** Ends the help page. */
  footnote: string;
  items: readonly Item<Value>[];
  /** What the asides are called, as in `3 informational` and `i shows informational records`. */
  asides: { adjective: string; plural: string; shownAtFirst: boolean };
  /** Orders the severities, the worst first. */
  severityRank(severity: string): number;
  commands: readonly Command<Value, Result>[];
  /** The keys named under the list, the most useful first. `? help` is added. */
  hints: readonly Hint[];
  /** Follows the count of selected findings. */
  status?(): Line;
  /** Called when an item is first drawn expanded, and again after a change of theme. */
  details(value: Value, redraw: () => void): DrawDetails;
}
