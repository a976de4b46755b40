import type { Unnumbered } from "../findings/finding.ts";
import type { ReviewReport } from "../findings/report.ts";
import type { Effort, FoundClaim } from "../findings/schemas.ts";

/** The file beside a complete review's record that holds the change as it was reviewed. */
export const CHANGE_PATCH = "change.patch";

/** What was looked at, and how. */
export interface Examined {
  /** Reviews of one subject follow on from each other: the current work, a pull request, a flow. */
  subject: string;
  /** The tree that the change starts from. */
  base: string;
  /** A digest of both ends of the change. */
  state: string;
  effort: Effort;
  /** A digest of the focus, the intent and the rules. */
  brief: string;
  /** Whether findings were put to the vote, and whether they were run. */
  isVerified: boolean;
  isProved: boolean;
  /** The user asked that nothing be taken over. */
  isFull?: boolean;
  /** How many agents were allowed. Absent when there was no limit. */
  ceiling?: number;
}

/** The answers that an incomplete review had paid for, each under a digest of its question. */
export interface FinishedWork {
  claims: Record<string, FoundClaim[]>;
  judgements: Record<string, Pick<Unnumbered, "verdict" | "votes" | "proof" | "repeats">>;
}

/** A patch that `/findings undo` or `redo` can apply. */
export interface EditStep {
  /** The name of a file in the record's folder. */
  patch: string;
  isReversed: boolean;
  /** When it became possible, in milliseconds. */
  at: number;
  files: string[];
  /** The ids of the findings that the edits were for. */
  findings: string[];
}

/** The saved format of one review or clean-up. */
export interface ReviewRecord {
  version: 1;
  /** Sorts by age. */
  id: string;
  report: ReviewReport;
  /** Absent for a report that is no basis for the next, such as a clean-up's. */
  examined?: Examined;
  /** Present when the review was incomplete, so that `examined` is what it meant to cover. */
  finished?: FinishedWork;
  /** The address of the pull request that was its target. */
  pull?: string;
  /** The commit that it reviewed, if that was not checked out. */
  elsewhere?: string;
  /** The latest last. */
  undo: EditStep[];
  redo: EditStep[];
}
