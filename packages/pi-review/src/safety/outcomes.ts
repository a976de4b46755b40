import type { Finding, FindingOutcome } from "../findings/finding.ts";
import type { ProofRun } from "../findings/proof.ts";
import { type Edits, endsFailing } from "../findings/report.ts";

export interface ReportedOutcome {
  outcome: FindingOutcome;
  note?: string;
}

/** What became of a finding. The agent's word counts only as far as the files bear it out. */
export function outcomeOf(
  { file }: Pick<Finding, "file">,
  claimed: ReportedOutcome | undefined,
  edits: Edits,
): ReportedOutcome {
  const { restored, irreversible = [] } = edits;
  const stuck = irreversible.map(({ path }) => path);
  const kept = [...edits.kept, ...stuck];
  if (claimed?.outcome === "skipped" || claimed?.outcome === "open") return claimed;
  if (stuck.includes(file) && (restored.includes(file) || endsFailing(edits))) {
    return { outcome: "edited", note: "The check did not pass, and the edit of its file could not be undone." };
  }
  if (restored.includes(file)) return { outcome: "reverted", note: "The edit of its file was undone." };
  if (claimed?.outcome !== "fixed") {
    if (kept.includes(file))
      return { outcome: "edited", note: "Its file was edited, but the agent did not say that this was fixed." };
    return claimed ?? { outcome: "open", note: "The agent reported no outcome." };
  }
  if (kept.includes(file)) return claimed;
  // The fix may rightly be in another file, but which one is not known.
  if (restored.length > 0)
    return { outcome: "reverted", note: "Its file was not edited, and other edits were undone." };
  if (kept.length === 0) return { outcome: "open", note: "The agent called this fixed, but no file changed." };
  if (endsFailing(edits)) return { outcome: "open", note: "Its file was not edited, and the check did not pass." };
  return { outcome: "fixed", note: claimed.note ?? "By the agent's word: it edited other files, not this one." };
}

/** What became of a reproduced finding whose edits were kept. Its test decides, whatever the agent said. */
export function outcomeAfterRerun({ proof }: Finding, rerun: ProofRun): Pick<Finding, "outcome" | "note" | "proof"> {
  const earlier = proof?.runs?.filter(({ on }) => on !== "edits") ?? [];
  const recorded = proof && { ...proof, runs: [...earlier, rerun] };
  if (rerun.result === "passed") return { outcome: "fixed", note: "Its reproduction now passes.", proof: recorded };
  const note = rerun.result === "failed" ? "Its reproduction still fails" : "Its reproduction could not be run again";
  return { outcome: "edited", note: `${note}: ${rerun.summary}`, proof: recorded };
}
