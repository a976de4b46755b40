import type { ParentTool } from "pi-workbench-core/agents";
import { isStanding, type Unnumbered } from "../findings/finding.ts";
import { type Proof, type ProofRun, RUN_PLACES } from "../findings/proof.ts";
import { type Reproduction, reproductionParameters } from "../findings/schemas.ts";

/** Runs a test on each side of the change. It throws when the test is not fit to be run. */
export type RunTrials = (test: Reproduction, signal: AbortSignal) => Promise<Proof>;

/** How findings are to be proved, or why they cannot be. */
export type Prover = { status: "ready"; runTrials: RunTrials } | { status: "unavailable"; reason: string };

const MAX_ATTEMPTS = 4;
const SHOWN_CHARACTERS = 3000;

/** Runs again, one at a time, the tests that reproduced findings before the code changed. */
export async function withTestsRerun(
  findings: Unnumbered[],
  prover: Prover | undefined,
  signal: AbortSignal,
): Promise<Unnumbered[]> {
  if (prover?.status !== "ready") return findings;
  const result: Unnumbered[] = [];
  for (const finding of findings) {
    const test = isStanding(finding) && finding.proof?.isEarlier ? finding.proof.test : undefined;
    // One that can no longer be run keeps its earlier result, which is marked as such.
    const proof = test && (await prover.runTrials(test, signal).catch(() => undefined));
    result.push(proof ? { ...finding, proof } : finding);
  }
  return result;
}

/** One verifier's attempts to reproduce one finding. */
export class Attempts {
  proof: Proof;
  readonly #runTrials: RunTrials;
  #used = 0;

  /** `known` stands until an attempt shows more. */
  constructor(runTrials: RunTrials, known?: Proof) {
    this.proof =
      known?.test && !known.isEarlier ? known : { status: "not-run", reason: "the verifier made no attempt" };
    this.#runTrials = runTrials;
  }

  get tool(): ParentTool {
    return {
      name: "run_reproduction",
      description: `Run a test of the claim in a throw-away copy of the project, with no network. At most ${MAX_ATTEMPTS} calls.`,
      parameters: reproductionParameters,
      execute: (input, signal) => this.#attempt(input as Reproduction, signal),
    };
  }

  async #attempt(test: Reproduction, signal: AbortSignal): Promise<string> {
    if (this.#used === MAX_ATTEMPTS) throw new Error(`All ${MAX_ATTEMPTS} attempts are used. Call submit_verdict.`);
    const proof = await this.#runTrials(test, signal).catch((error: Error) => {
      if (!this.proof.test && !signal.aborted)
        this.proof = { status: "not-run", reason: `its test was refused: ${error.message}` };
      throw error;
    });
    this.#used++;
    if (proof.status === "reproduced" || this.proof.status !== "reproduced") this.proof = proof;

    // The second run on the change mostly prints what the first did.
    const shown = (proof.runs ?? []).filter((run, index) => index !== 1 || run.result !== "failed");
    const next =
      proof.status === "reproduced"
        ? "Check that it fails for the claimed reason, then call submit_verdict."
        : `Attempts left: ${MAX_ATTEMPTS - this.#used}. A test that proves nothing does not refute the claim.`;
    return [`${proof.status}: ${proof.reason}.`, ...shown.map(describeRun), next].join("\n\n");
  }
}

function describeRun({ on, result, summary, output }: ProofRun): string {
  const heading = `${RUN_PLACES[on]}: ${summary}`;
  if (result === "passed" && on !== "change") return heading;
  return `${heading}\n${output.length > SHOWN_CHARACTERS ? `…${output.slice(-SHOWN_CHARACTERS)}` : output}`;
}
