import { type ModelRequest, messageText, type Step } from "./model/script.ts";

export interface ScriptedFinding {
  file: string;
  line: number;
  title?: string;
  severity?: string;
  blocking?: boolean;
  [field: string]: unknown;
}

/** What a request from one of pi-review's children is for. A finder's `name` is its angle, group or `second hunt`. */
export type Reviewer =
  { role: "finder"; name: string; prompt: string } | { role: "verifier"; title: string; prompt: string };

/** Undefined for a request from any other agent. */
export function reviewerOf(request: ModelRequest): Reviewer | undefined {
  const prompt = messageText(request.messages.find(({ role }) => role === "user"));
  // Not by its tools: to share a cache, both kinds are offered both.
  const answerTool = /Finish by calling (submit_\w+)\.$/.exec(prompt)?.[1];
  if (answerTool === "submit_findings") {
    return { role: "finder", name: /^Your assignment: (.*)$/m.exec(prompt)?.[1] ?? "", prompt };
  }
  if (answerTool !== "submit_verdict") return undefined;
  return { role: "verifier", title: JSON.parse(/^ {2}"title": (".*"),$/m.exec(prompt)?.[1] ?? '""'), prompt };
}

/** A valid finding, high and blocking unless told otherwise. */
export function finding(given: ScriptedFinding): ScriptedFinding {
  const title = given.title ?? `Defect at ${given.file}:${given.line}`;
  return {
    title,
    severity: "high",
    blocking: true,
    scenario: `Scenario: ${title}`,
    evidence: `Evidence: ${title}`,
    expected: `Expected: ${title}`,
    fix: `Fix: ${title}`,
    acceptance: [`Acceptance: ${title}`],
    ...given,
  };
}

export function submitFindings(findings: ScriptedFinding[]): Step {
  return { tool: "submit_findings", args: { findings: findings.map(finding) } };
}

export function submitVerdict(verdict: string, reason = `It is ${verdict}.`): Step {
  return { tool: "submit_verdict", args: { verdict, reason } };
}

/**
 * Answers a finder with `findings` and a verifier with `verdict`, and anyone else with undefined:
 * `script: (request) => answerReviewer(request, { findings }) ?? ownStep(request)`.
 * Every finder gives the same findings, which the review merges.
 */
export function answerReviewer(
  request: ModelRequest,
  { findings = [], verdict = "confirmed" }: { findings?: ScriptedFinding[]; verdict?: string } = {},
): Step | undefined {
  const reviewer = reviewerOf(request);
  if (!reviewer) return undefined;
  return reviewer.role === "finder" ? submitFindings(findings) : submitVerdict(verdict);
}
