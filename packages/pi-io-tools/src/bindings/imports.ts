import type { Layout } from "../files/layout.ts";

/** How the files of a language use each other. It tells which files a change can break. */
export interface Imports {
  /** Runs on every file of a project, so it parses nothing. An import too many only costs a check. */
  scan(text: string): Import[];
  /** For a slow server: all of a text that importers can depend on. While that stays the same, they are not checked. */
  surfaceOf?(text: string): Promise<string>;
  /** Gives the project's files that a specifier leads to from a file. */
  resolverFor(layout: Layout): (specifier: string, from: string) => string[];
}

export interface Import {
  specifier: string;
  /** What it takes, and under which name. Missing where it takes the whole module. */
  names?: { name: string; as: string }[] | undefined;
  /** Whether those who import this file get those names too, as through a re-export. */
  passesOn: boolean;
}
