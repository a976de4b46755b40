export { describeOutcome, type ProcessOutcome, succeeded } from "./outcome.ts";
export { type ProcessResult, type RunOptions, runProcess } from "./run.ts";
export { SCRIPT_RUNTIME } from "./runtime.ts";
export { type RunningProcess, type StartOptions, startProcess } from "./start.ts";
