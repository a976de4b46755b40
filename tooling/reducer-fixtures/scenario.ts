import type { Files } from "../testkit/index.ts";

/** One run of a real tool on a project with planted faults. */
export interface Scenario {
  name: string;
  files?: Files;
  /** For what plain files cannot set up. */
  prepare?(directory: string): void;
  /** A shell command, as an agent would give it to `bash`. */
  command: string;
  /** Kill it after this many seconds, as Pi's timeout does. */
  timeout?: number;
  /** What a reduction must keep. These follow from the planted faults, not from any reducer. */
  facts: string[];
}

export interface Tool {
  name: string;
  versionCommand: string;
  /** Stands for `{colour}` in a command: the flag that turns colour on, where the environment does not. */
  colourFlag?: string;
  /** It prints no colour into a pipe, so one recording of each scenario is enough. */
  colourless?: boolean;
  /** Tests import it, so the project needs a `node_modules`. */
  isImported?: boolean;
  env?: NodeJS.ProcessEnv;
  scenarios: Scenario[];
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function manyFiles(count: number, make: (index: number) => [name: string, content: string]): Files {
  return Object.fromEntries(times(count, make));
}
