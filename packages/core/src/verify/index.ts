export { askForCheck, askWhenFailing, type FailingChoice } from "./ask.ts";
export { type CheckRequest, type Checks, checksFor, chooseChecks } from "./checks.ts";
export { shellVerification, type VerificationCommand } from "./command.ts";
export { describeChecks, describeFailingBefore, nameChecks } from "./describe.ts";
export { detectVerification } from "./detect.ts";
export { runVerification, type Verification, type VerifyOptions } from "./run.ts";
export { type RunChecksOptions, runChecks } from "./run-checks.ts";
export type { CheckOwner } from "./setting.ts";
