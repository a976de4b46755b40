import type { AgentResult, AnswerTool, ParentTool } from "pi-workbench-core/agents";
import type { Agents } from "../agents/agents.ts";
import { findingsAnswer, voteAnswer } from "../findings/schemas.ts";

const SUBMIT_FINDINGS = strictTool(
  "submit_findings",
  "Give all your findings, or an empty list. This ends a finder's work.",
  findingsAnswer,
);

const SUBMIT_VERDICT = strictTool(
  "submit_verdict",
  "Give your verdict on the claim. This ends a verifier's work.",
  voteAnswer,
);

const ANSWER_TOOLS = { finder: SUBMIT_FINDINGS, verifier: SUBMIT_VERDICT };

interface ReviewerJob {
  role: keyof typeof ANSWER_TOOLS;
  label: string;
  /** What other reviewers are told too, and what this one is told after it. */
  shared: string;
  instructions: string[];
  thinking?: string;
  /** No reviewer of the other role will read `shared`. */
  isOnlyRole?: boolean;
  parentTool?: ParentTool;
}

/** Runs one read-only agent. Tools come first in a request, so the roles share a cache only if each lists both answers. */
export function runReviewer(agents: Agents, job: ReviewerJob): Promise<AgentResult> {
  const { label, shared, thinking } = job;
  const { readOnlyTools, sharesPrefix, models } = agents.setting;
  const answerTool = ANSWER_TOOLS[job.role];
  const prompt = [...job.instructions, `Finish by calling ${answerTool.name}.`].join("\n\n");
  const otherAnswerTools = sharesPrefix && !job.isOnlyRole ? Object.values(ANSWER_TOOLS) : [];
  return agents.run(label, {
    shared,
    prompt,
    thinking,
    model: models[job.role],
    tools: readOnlyTools,
    parentTools: job.parentTool && [job.parentTool],
    answerTool,
    otherAnswerTools,
  });
}

// Claude's strict mode takes no `minimum`, and a sampler may hold a whole string to a `pattern`. Both are checked after.
function strictTool(name: string, description: string, schema: object): AnswerTool {
  const declared = JSON.stringify(schema, (key, value) => (key === "minimum" || key === "pattern" ? undefined : value));
  return {
    name,
    description,
    parameters: JSON.parse(declared),
    checkedAgainst: schema,
    constrainedSampling: { type: "json_schema", strict: "prefer" },
  };
}
