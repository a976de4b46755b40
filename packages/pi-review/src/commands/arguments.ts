import { splitArguments } from "pi-workbench-core/host";
import { EFFORTS, type Effort } from "../findings/schemas.ts";

export interface ReviewArguments {
  effort?: Effort;
  fix: boolean;
  prove: boolean;
  comment: boolean;
  share: boolean;
  staged: boolean;
  full: boolean;
  focus?: string;
  sarif?: string;
  targets: string[];
}

/** Each option as it is typed, and what it does. */
export const REVIEW_OPTIONS = {
  "--fix": "fix the confirmed findings, under the safety net",
  "--prove": "try to reproduce each finding by running a test",
  "--comment": "post the findings to the pull request",
  "--share": "write them as an HTML page",
  "--staged": "review only what is staged",
  "--full": "review the whole change, whatever is remembered",
  "--focus TEXT": "what the finders should attend to most; quote it",
  "--sarif FILE": "write the findings as SARIF 2.1.0",
  "--cancel": "stop the review that is running, from an RPC client",
  "--help": "show this",
};

const REVIEW_USAGE = `/code-review [${EFFORTS.join("|")}] [options] [ref|range|pull request] [paths…]`;
const SIMPLIFY_USAGE = "/code-simplify [ref|range|pull request] [paths…]";

export const REVIEW_HELP = helpText(REVIEW_USAGE, REVIEW_OPTIONS, [
  "With no target, it reviews this branch against its base, with uncommitted work.",
  "Exit status: 0 if nothing blocks, 1 if a finding does, 2 if it is incomplete.",
  "/findings opens the last review.",
]);

export const SIMPLIFY_HELP = helpText(SIMPLIFY_USAGE, {}, [
  "Cleans up the change, and undoes whatever breaks the project's check.",
  "/findings undo takes back what was kept.",
]);

export function helpText(usage: string, rows: Record<string, string>, notes: string[]): string {
  const columns = Math.max(0, ...Object.keys(rows).map(({ length }) => length));
  const lines = Object.entries(rows).map(([name, meaning]) => `  ${name.padEnd(columns)}  ${meaning}`);
  return [usage, ...lines, ...notes].join("\n");
}

export function parseReviewArguments(input: string): ReviewArguments {
  const parsed: ReviewArguments = {
    fix: false,
    prove: false,
    comment: false,
    share: false,
    staged: false,
    full: false,
    targets: [],
  };
  const words = splitArguments(input);
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word.startsWith("-")) takeOption(parsed, word, words);
    else if (word) takeWord(parsed, word);
  }
  return parsed;
}

/** An option's value is attached with `=`, or else taken from the front of `rest`. */
function takeOption(parsed: ReviewArguments, word: string, rest: string[]): void {
  const [, name, attached] = /^--(\w+)(?:=(.*))?$/s.exec(word) ?? [];
  if (isSwitch(name, parsed) && attached === undefined) {
    parsed[name] = true;
    return;
  }
  if (name !== "focus" && name !== "sarif") throw usageError(`There is no option ${word}.`);
  const value = attached ?? (rest[0]?.startsWith("--") ? undefined : rest.shift());
  if (!value?.trim()) throw usageError(`--${name} needs ${name === "focus" ? "some text" : "a file"} after it.`);
  if (parsed[name]) throw usageError(`Give --${name} once.`);
  parsed[name] = value.trim();
}

function takeWord(parsed: ReviewArguments, word: string): void {
  const effort = EFFORTS.find((name) => name === word.toLowerCase());
  if (!effort) parsed.targets.push(word);
  else if ((parsed.effort ?? effort) === effort) parsed.effort = effort;
  else throw usageError(`Give one effort, not ${parsed.effort} and ${effort}.`);
}

export function parseSimplifyTargets(input: string): string[] {
  const words = splitArguments(input).filter(Boolean);
  const option = words.find((word) => word.startsWith("-"));
  if (option) throw new Error(`There is no option ${option}. Usage: ${SIMPLIFY_USAGE}`);
  return words;
}

type Switch = {
  [Name in keyof ReviewArguments]-?: ReviewArguments[Name] extends boolean ? Name : never;
}[keyof ReviewArguments];

function isSwitch(name: string | undefined, parsed: ReviewArguments): name is Switch {
  return typeof parsed[name as Switch] === "boolean";
}

function usageError(problem: string): Error {
  return new Error(`${problem} Usage: ${REVIEW_USAGE}. --help lists the options.`);
}
