import type { Ruling } from "../ruling.ts";
import type { Argument } from "./argument.ts";
import type { KnownOutput } from "./content.ts";
import type { VariableChange } from "./variables.ts";

/** One use of a program, and the means to judge what it goes on to do. */
export interface ProgramCall {
  /** As messages name it: `sort`, `git branch`. */
  name: string;
  args: readonly Argument[];
  /** What it reads from a pipe. */
  input: KnownOutput;
  /** Where it runs, if that is known. */
  folder: string | undefined;
  /** Judges a command that this program runs. */
  run(command: readonly Argument[]): Ruling;
  /** Judges shell source that this program runs. */
  runScript(source: string): Ruling;
  /** Judges a variable that this program sets. */
  set(setting: VariableChange): Ruling;
}

export type ProgramRule = (call: ProgramCall) => Ruling;

/** Rules by program. A key may hold several names, with spaces between. */
export type RuleTable = Record<string, ProgramRule>;
