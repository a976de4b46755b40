/** Plain JSON, so that it can be stored. */
export interface VerificationCommand {
  /** As a person would type it: `pnpm run check`. */
  display: string;
  program: string;
  args: string[];
  cwd: string;
}

export function commandIn(cwd: string, program: string, ...args: string[]): VerificationCommand {
  return { display: [program, ...args].join(" "), program, args, cwd };
}

/** A command line that the user wrote, to be run by the system's shell. */
export function shellVerification(line: string, cwd: string): VerificationCommand {
  return process.platform === "win32"
    ? { display: line, program: process.env.ComSpec ?? "cmd.exe", args: ["/d", "/s", "/c", line], cwd }
    : { display: line, program: "/bin/sh", args: ["-c", line], cwd };
}
