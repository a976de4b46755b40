import { type Finding, standing } from "../findings/finding.ts";
import { isReproduced } from "../findings/proof.ts";
import type { Draft } from "../findings/report.ts";
import { readInstructions } from "../pipeline/skills.ts";
import { runTrial, unanswered } from "../pipeline/trials.ts";
import { outcomeAfterRerun } from "../safety/outcomes.ts";
import { findSite } from "../session/prover.ts";
import type { StartedChecks } from "./checks.ts";
import { handOver } from "./hand-over.ts";
import { type CommandRun, showProgress } from "./run.ts";

interface FixTask {
  findings: Finding[];
  checks: StartedChecks;
  /** False for a pull request, whose tests never run outside a sandbox. */
  isOwnWork: boolean;
}

/** The open findings in the changed lines that a vote or a test has borne out. */
export function fixable(draft: Draft): Finding[] {
  const open = standing(draft).filter(({ preExisting, outcome }) => !preExisting && outcome !== "fixed");
  return open.filter((finding) => finding.verdict === "confirmed" || isReproduced(finding));
}

/** Has the agent fix findings under the safety net. One that was reproduced is fixed only if its test then passes. */
export async function fixFindings(
  run: CommandRun,
  draft: Draft,
  { findings, checks, isOwnWork }: FixTask,
): Promise<Draft> {
  const instructions = await readInstructions("code-review", "fixer");
  const edited = await handOver(run, draft, { findings, instructions }, checks);
  const handed = new Set(findings.map(({ id }) => id));
  const due = edited.findings.filter(
    (finding) => handed.has(finding.id) && isReproduced(finding) && ["fixed", "edited"].includes(finding.outcome),
  );
  if (due.length === 0 || !edited.edits) return edited;

  const { site, reason } = await findSite(run, draft.root, isOwnWork);
  const settled = new Map<Finding, Finding>();
  await showProgress(run, "Running the reproductions again", async ({ signal, onProgress }) => {
    for (const finding of due) {
      onProgress([`${finding.id} ${finding.title}`]);
      const test = finding.proof?.test;
      const running = site && test ? runTrial(site, test, { on: "edits", signal }) : Promise.reject(reason);
      const result = await running.catch((cause) => unanswered("edits", cause));
      settled.set(finding, { ...finding, ...outcomeAfterRerun(finding, result) });
    }
  });
  return { ...edited, findings: edited.findings.map((finding) => settled.get(finding) ?? finding) };
}
