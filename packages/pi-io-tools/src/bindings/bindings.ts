import type { SgNode } from "@ast-grep/napi";
import type { ServerSpec } from "../lsp/spec.ts";
import type { Grammar } from "../syntax/grammar.ts";
import type { EmbeddedCode } from "./embedded.ts";
import type { LookupForms } from "./lookups.ts";
import type { Relation } from "./relation.ts";
import type { Resolver } from "./resolver.ts";
import type { Token } from "./sources.ts";
import type { Facts, Occurrence } from "./token.ts";

/** What references and renames need to know of a language, beyond what its server says. */
export interface Bindings {
  server: ServerSpec;
  /** Undefined for a file that is not in the language. */
  tokenRules(path: string): TokenRules | undefined;
  /** Source files that can use a binding, and that the server does not read. */
  opaque: RegExp;
  embedded?: EmbeddedCode;
  lookups?: LookupForms;
  /** Whether an import may bind a name of the importer's own choosing, with no `as`. */
  importsMayRename?: boolean;
  /** Files that declare what others implement, and do not lead to it. */
  declarationFile?: RegExp;
  /** Whether one of two files is the other's stub. */
  areStubAndSource?(a: string, b: string): boolean;
  /** Whether the server answers by the name alone for code that it has not analysed. */
  guessesDefinitions?: boolean;
  /** Whether members of types that are not related can share a use, as those of a union do. */
  membersMeetInUses?: boolean;
  /** For members that belong together though the server keeps them apart, such as overrides. */
  families?(resolver: Resolver): Families;
  renaming: RenameRules;
}

export interface TokenRules {
  grammar: Grammar;
  nameKinds: string[];
  /** Strings, comments and their like. */
  textKinds: string[];
  /** Calls, in which the name may be the callee. */
  callKinds: string[];
  describerFor(root: SgNode, path: string, text: string): TokenDescriber;
  /** Where a longer name is built from this one by a rule of the language's tools. */
  inLongerNames?(text: string, name: string, path: string): Occurrence[];
}

/** Each gives one description as a rule, two for a shorthand property, and none for what is no mention. */
export interface TokenDescriber {
  name(node: SgNode): Facts[];
  text(node: SgNode, name: string, offset: number): Facts[];
}

export interface Families {
  /** Tokens that should join. What cannot be decided, or lies outside the project, is noted on the relation. */
  relativesOf(relation: Relation): Promise<Token[]>;
}

export interface RenameRules {
  identifier: RegExp;
  reserved: string[];
  /** Why a valid identifier will not do. Language servers accept any text. */
  nameProblem?(name: string, newName: string): string | undefined;
  /** The tokens of the new name that would clash with the binding where no file mentions both. */
  hiddenClashes?(
    resolver: Resolver,
    members: ReadonlySet<Token>,
    existing: readonly Token[],
    newName: string,
  ): Promise<{ reason: string; tokens: Token[] }>;
  /** What would change in meaning with the new name, though nothing clashes. */
  objections?(members: ReadonlySet<Token>, newName: string): { reason: string; tokens: Token[] };
  /** The new path of a file that must be named for one of these tokens. */
  fileRenamed?(renamed: ReadonlySet<Token>, path: string, newName: string): string | undefined;
  /** The code of the error that such a file has while it is rehearsed under its old name. */
  misnamedFileError?: string;
  /** Ignored files that were built from `sources`, and that the server reads in their place. */
  builtFrom?(root: string, sources: readonly string[], signal?: AbortSignal): Promise<string[]>;
  /** Files that do not hold the name, and whose types the rename could break all the same. */
  filesAtRisk(resolver: Resolver, relation: Relation): readonly string[];
}
