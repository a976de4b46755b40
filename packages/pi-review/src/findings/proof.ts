import type { Reproduction } from "./schemas.ts";

/** One run of a reproduction's command. */
export interface ProofRun {
  /** `fix`: the change with the verifier's own fix. `edits`: the working tree after the agent's fix. */
  on: "change" | "base" | "fix" | "edits";
  /** `no-answer`: it timed out or could not start, and so says nothing of the code. */
  result: "passed" | "failed" | "no-answer";
  /** A clause such as `node --test exited 1`. */
  summary: string;
  output: string;
}

/** What came of running a test for a finding. Only exit statuses decide it. */
export interface Proof {
  status: "reproduced" | "not-reproduced" | "not-run";
  /** A clause. */
  reason: string;
  test?: Reproduction;
  runs?: ProofRun[];
  /** It was run for an earlier review, and the code has changed since. */
  isEarlier?: boolean;
}

export const RUN_PLACES: Record<ProofRun["on"], string> = {
  change: "On the change",
  base: "On the base",
  fix: "With the verifier's fix",
  edits: "After the edits",
};

export function proofFrom(test: Reproduction, runs: ProofRun[]): Proof {
  const [first, second, ...controls] = runs;
  const unproved = (reason: string): Proof => ({ status: "not-reproduced", reason, test, runs });
  if (first?.result === "passed") return unproved("the test passes on the change");
  if (first?.result !== "failed") return unproved(`the test gave no answer: ${first?.summary}`);
  if (second?.result !== "failed") return unproved("the test did not fail a second time on the change");

  const passing = controls.filter(({ result }) => result === "passed");
  const where = (run: ProofRun): string => (run.on === "base" ? "on the base" : "with the fix");
  if (passing.length === 0) return unproved(`the test does not pass ${controls.map(where).join(" or ")} either`);
  const reason = `the test fails on the change, twice, and passes ${passing.map(where).join(" and ")}`;
  return { status: "reproduced", reason, test, runs };
}

export function isReproduced({ proof }: { proof?: Proof }): boolean {
  return proof?.status === "reproduced";
}

/** What the test printed on the change. */
export function failureOf({ runs }: Proof): string {
  return runs?.[0]?.output ?? "";
}
