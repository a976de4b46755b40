export { detectVerification, shellVerification, type VerificationCommand } from "./detect.ts";
export { runVerification, type Verification, type VerifyOptions } from "./run.ts";
