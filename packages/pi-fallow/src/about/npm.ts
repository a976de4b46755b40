import { getAgentDir, SettingsManager } from "@earendil-works/pi-coding-agent";
import { type ProcessResult, type RunOptions, runProcess } from "pi-workbench-core/process";

/** The npm that Pi itself uses, which the user may have set to a wrapper. */
export function npmCommand(): string[] {
  const configured = SettingsManager.create(getAgentDir(), getAgentDir()).getGlobalSettings().npmCommand;
  return configured?.length ? configured : ["npm"];
}

/** Runs outside the project, so that the user's npm configuration applies and the project's does not. */
export function runNpm(args: readonly string[], options: RunOptions): Promise<ProcessResult> {
  const [program = "npm", ...prefix] = npmCommand();
  return runProcess(program, [...prefix, ...args], { cwd: getAgentDir(), ...options });
}

export function isOffline(): boolean {
  return /^(?:1|true|yes)$/i.test(process.env.PI_OFFLINE ?? "");
}
