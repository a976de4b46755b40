export type { AgentJob, AgentProgress, AgentResult, AnswerTool, ParentTool } from "./job.ts";
export { type AgentParent, agentParent } from "./launch.ts";
export { mayNest, spawnDepth } from "./limits.ts";
export { AgentPool } from "./pool.ts";
export { addUsage, NO_USAGE, recordUsage } from "./usage.ts";
