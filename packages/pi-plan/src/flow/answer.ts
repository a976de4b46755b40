// What the flow takes from the implementer's last words.

/** What the implementer said about its own checks. */
export type CheckClaim = "pass" | "fail" | "none";

const MARKER = /\[verification:\s*(pass|fail)\]/gi;
// "Done." makes no argument, and is not worth a verifier.
const MIN_OBJECTION_LENGTH = 20;
const MAX_OBJECTION_LENGTH = 4000;

/** The last marker counts, so that one which is quoted earlier in the answer does not. */
export function readClaim(answer: string): CheckClaim {
  const marker = [...answer.matchAll(MARKER)].at(-1)?.[1];
  return marker ? (marker.toLowerCase() as CheckClaim) : "none";
}

/** Whether the words dispute a finding is for its verifier to judge. */
export function readObjection(answer: string): string | undefined {
  const words = answer.replace(MARKER, "").trim();
  if (words.length < MIN_OBJECTION_LENGTH) return undefined;
  return words.length > MAX_OBJECTION_LENGTH ? `${words.slice(0, MAX_OBJECTION_LENGTH)} [cut]` : words;
}
