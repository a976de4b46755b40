import type { ProcessOutcome } from "../process/index.ts";

interface Ending {
  outcome: ProcessOutcome;
  stdout: string;
  stderr: string;
}

// What POSIX shells and cmd.exe exit with. npm, Yarn and Bun pass these on.
const STATUSES: Record<number, string> = {
  126: "a program that it needs cannot be run",
  127: "a program that it needs is not installed",
  9009: "a program that it needs is not installed",
};

// make exits 2 whatever its recipe did, and names the recipe's status.
const MAKE_STATUS = /^g?make(?:\[\d+\])?: \*\*\* .*Error (\d+)$/m;

// Node was told to run a package's program by its path. A failed `require` has a stack of the files that asked.
const NO_NODE_PROGRAM = /^Error: (Cannot find module '.*[\\/]node_modules[\\/].*')\r?$(?=[\s\S]*requireStack: \[\])/m;

/** Launchers that have nothing to run, and exit as a failing check does. */
const LAUNCHER_COMPLAINTS = [
  /^\S*python[\d.]*(?:\.exe)?: No module named /,
  /^error: (?:no such (?:sub)?command:|Failed to spawn:|'cargo-\w+' is not installed)/,
  /^Command not found: pytest$/,
  /^npm (?:error|ERR!) (?:could not determine executable to run|npx canceled due to missing packages)/,
];

/** How shells and launchers say that they have nothing to run. */
const COMPLAINTS = [
  ...LAUNCHER_COMPLAINTS,
  /^\S*sh: .*(?:not found|No such file or directory|Permission denied)/,
  /^\S*env: .*No such file or directory/,
  /^g?make(?:\[\d+\])?: .*(?:No such file or directory|not found)/,
  /^'.+' is not recognized as an internal or external command/,
  /^command not found: /i,
  /^bwrap: /,
  /^bundler: command not found: /,
  /ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL.*not found/,
];

/** How task runners say that the project has no such task. A missing prerequisite, which make words alike, is a fault. */
const NO_SUCH_TASK = [
  /^npm (?:error|ERR!) Missing script: /,
  /^(?:\[?ERR_PNPM_NO_SCRIPT\]?\s+Missing script|error Command ".+" not found|error: Script not found)/,
  /^Usage Error: Couldn't find a script named /,
  /^g?make: \*\*\* No rule to make target [`'][^']+'\.\s+Stop/,
  /^error: [Jj]ustfile does not contain recipe/,
];

/** What package managers print around a script: its name, its command line, and that it failed. */
const BANNER = /^(?:$|[>$] |yarn run v|info Visit |ELIFECYCLE|WARN\s)/;

/** Why a check that failed has not judged the code at all, as when its program is not installed. */
export function whyCannotStart({ outcome, stdout, stderr }: Ending): string | undefined {
  if (outcome.kind !== "exited" || outcome.code === 0) return undefined;
  const errors = ownLines(stderr);
  const status = outcome.code === 2 ? Number(MAKE_STATUS.exec(stderr)?.[1]) : outcome.code;
  const meaning = STATUSES[status];
  if (meaning) return `${meaning} (${errors.findLast(isComplaint) ?? `exit status ${status}`})`;
  // A test that fails may print the same words, but not before all else.
  const [first] = [...ownLines(stdout), ...errors];
  if (first && NO_SUCH_TASK.some((pattern) => pattern.test(first))) return `there is no such task (${first})`;
  const complaint = first && isComplaint(first) ? first : laterComplaint(errors, stderr);
  return complaint && `${STATUSES[127]} (${complaint})`;
}

/** After steps that passed, as in `ruff check && python -m pytest`. */
function laterComplaint([firstError = ""]: string[], stderr: string): string | undefined {
  if (LAUNCHER_COMPLAINTS.some((pattern) => pattern.test(firstError))) return firstError;
  return firstError.startsWith("node:internal/") ? NO_NODE_PROGRAM.exec(stderr)?.[1] : undefined;
}

function ownLines(output: string): string[] {
  const lines = output.split("\n").map((line) => line.trim());
  return lines.filter((line) => !BANNER.test(line));
}

function isComplaint(line: string): boolean {
  return COMPLAINTS.some((pattern) => pattern.test(line));
}
