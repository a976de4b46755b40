export type Destination = "current" | "new" | "flow";

/** What the user makes of a plan. Undefined stands for "keep planning". */
export type Decision = { kind: "approve"; destination: Destination } | { kind: "feedback"; text: string };

/** The plan under review, and what the user should know before approving it. */
export interface Proposal {
  path: string;
  /** The revision before it. */
  previousPath?: string | undefined;
  /** Sentences on the check that will run, and the model that will build. */
  notes: string[];
}

export const DESTINATIONS = new Map<string, Destination>([
  ["Implement in this session", "current"],
  ["Implement in a new session", "new"],
  ["Implement, verify and review", "flow"],
]);

export const KEEP_PLANNING = "Keep planning";
export const SEND_FEEDBACK = "Send feedback";
export const FEEDBACK_QUESTION = "What should change in the plan?";
