import { join } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import type { ReviewFinding } from "pi-workbench-core/protocol";
import { nameChecks } from "pi-workbench-core/verify";
import { implementationPrompt } from "../plans/quote.ts";
import { type FlowProgress, passLimit } from "./machine.ts";
import type { FlowSetup } from "./setup.ts";

const CLOSING =
  "When you are done, run the project's checks. End your answer with the exact commands you ran and their results, then [verification: pass] or [verification: fail]. The change is then verified and reviewed independently. Leave alone any uncommitted work that was there before you.";

const DISPUTE =
  "If you are sure that one is mistaken, leave that code as it is and begin your answer with your evidence. Its verifier will read that.";

const RESUMED = "This step was interrupted, so part of it may be done. Look at the files before you change them.";

export function promptFor(setup: FlowSetup, progress: FlowProgress, cwd: string, isResumed: boolean): string {
  const prompt = `${task(setup, progress, cwd)}\n\n${CLOSING}${aboutTheCheck(setup, progress)}`;
  return isResumed ? `${RESUMED}\n\n${prompt}` : prompt;
}

/** The file as the agent and the user would name it from `cwd`, with its anchor or line. */
export function locate({ file, line, anchor }: ReviewFinding, { baseline }: FlowSetup, cwd: string): string {
  return `${displayPath(cwd, join(baseline.root, file))}:${anchor ?? line}`;
}

function aboutTheCheck({ checks }: FlowSetup, { pass, failedBefore }: FlowProgress): string {
  const name = checks && nameChecks(checks);
  if (pass > 1 || !name) return "";
  if (!failedBefore) return `\n\nThe project's check is \`${name}\`.`;
  const duty = failedBefore.isAccepted
    ? "The user knows, so mend that only if the plan says to."
    : "It must pass in the end.";
  return `\n\n${failedBefore.statement} ${duty}`;
}

function task(setup: FlowSetup, progress: FlowProgress, cwd: string): string {
  const { step, pass, checks, blocking, nonBlocking } = progress;
  if (step.phase !== "implement" || step.cause === "plan") return implementationPrompt(setup.plan);
  const lead = `Pass ${pass} of ${passLimit(progress)}.`;
  const fix = (intro: string, findings: ReviewFinding[]): string => {
    const issues = findings.map((finding, index) => describeIssue(finding, index + 1, locate(finding, setup, cwd)));
    return [`${lead} ${intro} Fix each of them. ${DISPUTE}`, ...issues].join("\n\n");
  };
  if (step.cause === "findings") return fix("The review found problems that block this change.", blocking);
  if (step.cause === "user") return fix("The user wants these findings settled.", [...blocking, ...nonBlocking]);
  if (!checks?.run) return `${lead} You reported that your checks fail. Find the cause and fix it.`;
  return `${lead} Verification failed: ${checks.run.summary}. Fix the cause; do not weaken the checks.\n\n<output>\n${checks.run.output}\n</output>`;
}

function describeIssue(finding: ReviewFinding, number: number, location: string): string {
  const { proof } = finding;
  const lines = [
    `${finding.id ?? number}. ${finding.title} (${finding.severity}, ${finding.verdict}) at \`${location}\``,
    `Failure: ${finding.scenario}`,
    `Evidence: ${finding.evidence}`,
    `Expected behaviour: ${finding.expected}`,
    `Suggested fix: ${finding.fix}`,
    "Acceptance criteria:",
    ...finding.acceptance.map((criterion) => `- ${criterion}`),
  ];
  if (proof?.status === "reproduced")
    lines.push(`A test reproduced it:\n<output>\n${proof.output ?? proof.reason}\n</output>`);
  return lines.join("\n");
}
