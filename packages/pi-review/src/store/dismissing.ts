import { dismissalOf, dismisses } from "../findings/dismissal.ts";
import type { Finding } from "../findings/finding.ts";
import type { BranchMemory } from "./memory.ts";

/** `review` is every finding that the user had before them. */
export async function dismissAll(
  memory: BranchMemory,
  chosen: Finding[],
  { reason, review }: { reason: string; review: Finding[] },
): Promise<void> {
  for (const finding of chosen) await memory.dismiss(dismissalOf(finding, reason, review));
}

export function reopenAll(memory: BranchMemory, chosen: Finding[]): Promise<void> {
  return memory.forgetDismissals((dismissal) => chosen.some((finding) => dismisses(dismissal, finding)));
}
