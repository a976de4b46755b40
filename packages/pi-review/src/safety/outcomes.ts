import type { Edits, Finding, Outcome } from "../report/report.ts";

export interface Claimed {
  outcome: Outcome;
  note?: string;
}

/** What became of a finding. The agent's word counts only as far as the files bear it out. */
export function outcomeOf(
  { file }: Pick<Finding, "file">,
  claimed: Claimed | undefined,
  { kept, restored }: Edits,
): Claimed {
  if (claimed && claimed.outcome !== "fixed") return claimed;
  if (restored.includes(file)) return { outcome: "reverted", note: "Its file was restored." };
  if (!claimed) {
    return kept.includes(file)
      ? { outcome: "edited", note: "Its file was edited, but the agent did not say that this was fixed." }
      : { outcome: "open", note: "The agent reported no outcome." };
  }
  if (kept.includes(file)) return claimed;
  // The fix may rightly be in another file, but which one is not known.
  if (restored.length > 0)
    return { outcome: "reverted", note: "Its file was not edited, and other edits were undone." };
  return kept.length > 0 ? claimed : { outcome: "open", note: "The agent called this fixed, but no file changed." };
}
