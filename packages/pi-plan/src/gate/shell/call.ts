import type { Verdict } from "../verdict.ts";
import type { Argument } from "./argument.ts";
import type { Content } from "./content.ts";
import type { Setting } from "./variables.ts";

/** One use of a program, and the means to judge what it goes on to do. */
export interface Call {
  /** As messages name it: `sort`, `git branch`. */
  name: string;
  args: readonly Argument[];
  /** What it reads from a pipe. */
  input: Content;
  /** Judges a command that this program runs. */
  run(command: readonly Argument[]): Verdict;
  /** Judges shell source that this program runs. */
  runScript(source: string): Verdict;
  /** Judges a variable that this program sets. */
  set(setting: Setting): Verdict;
}

export type Rule = (call: Call) => Verdict;

/** Rules by program. A key may hold several names, with spaces between. */
export type RuleTable = Record<string, Rule>;
