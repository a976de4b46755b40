import type { Bindings } from "../bindings/bindings.ts";
import type { Imports } from "../bindings/imports.ts";
import type { Moving } from "../bindings/moving.ts";
import type { Grammar } from "../syntax/grammar.ts";
import type { Parsed } from "../syntax/outline.ts";
import type { Syntax } from "../syntax/syntax.ts";
import type { TextDocument } from "../text/document.ts";

/** Light data. The rest loads on use. */
export interface Language {
  /** What `search` takes as `language`. */
  id: string;
  /** The id of a language whose searches take this one in. */
  dialectOf?: string;
  title: string;
  extensions: string[];
  /** Folders that hold other people's code in this language. */
  dependencyFolders: string[];
  grammar: Grammar;
  syntax(): Promise<Syntax>;
  /** Without it a language has maps and search, and its references are only name matches. */
  bindings?(): Promise<Bindings>;
  /** Without it a changed file is checked, and not the files that import it. */
  imports?(): Promise<Imports>;
  /** Without it, and the two above, its files cannot be moved. */
  moving?(): Promise<Moving>;
}

/** Prose or data, which has a map and no patterns or bindings. */
export interface Format {
  title: string;
  extensions: string[];
  parser(): Promise<(document: TextDocument) => Parsed>;
}
