import { join } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import type { ReviewFinding } from "pi-workbench-core/protocol";
import { implementationPrompt } from "../plans/quote.ts";
import { type FlowProgress, MAX_PASSES } from "./machine.ts";
import type { FlowSetup } from "./setup.ts";

const CLOSING =
  "When you are done, run the project's checks. End your answer with the exact commands you ran and their results, then [verification: pass] or [verification: fail]. The change is then verified and reviewed independently. Leave alone any uncommitted work that was there before you.";

const RESUMED = "This step was interrupted, so part of it may be done. Look at the files before you change them.";

export function promptFor(setup: FlowSetup, progress: FlowProgress, cwd: string, isResumed: boolean): string {
  const prompt = `${task(setup, progress, cwd)}\n\n${CLOSING}`;
  return isResumed ? `${RESUMED}\n\n${prompt}` : prompt;
}

/** The file as the agent and the user would name it from `cwd`, with its anchor or line. */
export function locate({ file, line, anchor }: ReviewFinding, { baseline }: FlowSetup, cwd: string): string {
  return `${displayPath(cwd, join(baseline.root, file))}:${anchor ?? line}`;
}

function task(setup: FlowSetup, { step, pass, checks, blocking }: FlowProgress, cwd: string): string {
  if (step.phase !== "implement" || step.cause === "plan") return implementationPrompt(setup.plan);
  const lead = `Pass ${pass} of ${MAX_PASSES}.`;
  if (step.cause === "findings") {
    const issues = blocking.map((finding, index) => describeIssue(finding, index + 1, locate(finding, setup, cwd)));
    return [`${lead} The review found problems that block this change. Fix each of them.`, ...issues].join("\n\n");
  }
  if (!checks?.run) return `${lead} You reported that your checks fail. Find the cause and fix it.`;
  return `${lead} Verification failed: ${checks.run.summary}. Fix the cause; do not weaken the checks.\n\n<output>\n${checks.run.output}\n</output>`;
}

function describeIssue(finding: ReviewFinding, number: number, location: string): string {
  return [
    `${number}. ${finding.title} (${finding.severity}, ${finding.verdict}) at ${location}`,
    `Failure: ${finding.scenario}`,
    `Evidence: ${finding.evidence}`,
    `Expected behaviour: ${finding.expected}`,
    `Suggested fix: ${finding.fix}`,
    "Acceptance criteria:",
    ...finding.acceptance.map((criterion) => `- ${criterion}`),
  ].join("\n");
}
