import type { AnswerTool } from "pi-workbench-core/agents";
import { findingsAnswer, voteAnswer } from "../tools/schemas.ts";

export const SUBMIT_FINDINGS = strictTool(
  "submit_findings",
  "Give all your findings, or an empty list. This ends a finder's work.",
  findingsAnswer,
);

export const SUBMIT_VERDICT = strictTool(
  "submit_verdict",
  "Give your verdict on the claim. This ends a verifier's work.",
  voteAnswer,
);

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
