/** A tree-sitter grammar, by the name that the parser knows it under. */
export interface Grammar {
  name: string;
  /** The npm package that holds it, unless it is built into the parser. */
  package?: string;
}

/** The parser takes one registration in a process, so it must know them all before it loads the first. */
export const PACKAGED_GRAMMARS: Required<Grammar>[] = [];

export function packagedGrammar(name: string, from: string): Grammar {
  const grammar = { name, package: from };
  PACKAGED_GRAMMARS.push(grammar);
  return grammar;
}
