/** What the syntax alone says about one occurrence of a name. */
type Role =
  /** Resolved by scope. */
  | "variable"
  /** Reached through a value: `x.name`, or the key in a destructuring. */
  | "member"
  /** Declares a member of a class, type or object literal. */
  | "key"
  /** Names another module's binding, or offers one to others. */
  | "import"
  | "export"
  /** Gives an import a local name. */
  | "alias"
  /** A keyword argument. */
  | "keyword"
  | "string"
  | "comment";

export interface Occurrence {
  /** In the file's text. */
  offset: number;
  role: Role;
  /** A shorthand property is two occurrences at one offset. */
  half?: "key" | "value";
  /** For a declaration, the offset of its scope or container. Two of one name with the same `scope` clash. */
  scope?: number | undefined;
  /** Whether other files could reach what is declared here. */
  isExposed?: boolean;
  /** Where the function that holds it starts. A declaration with `isLocal` has no use outside that. */
  body?: number | undefined;
  isLocal?: boolean;
  /** For a declaration, a namespace that spans files. Two of one name in it are variants of one thing, or else clash. */
  space?: string | undefined;
  /** A bare name that could be a member, as one that is inherited is. */
  mayBeMember?: boolean;
  /** Declares a method, which may have overrides. With `overrides`, it is known to be one itself. */
  isMethod?: boolean;
  overrides?: boolean;
  /** It stands in a macro's body, so it means whatever has the name where the macro is used. */
  isInMacro?: boolean;
  /** If the server cannot place it, it is safe to take for the only thing of its name that is in reach. */
  canBeInferred?: boolean;
  /** It brings a name of the project into scope, and declares nothing new. */
  isReused?: boolean;
  /** It stands in an example that the tests compile. */
  isInExample?: boolean;
  /** The syntax alone shows that it belongs to something outside the project. */
  isForeign?: boolean;
  /** A variable that holds a module. The server gives the module as its definition. */
  namesModule?: boolean;
  isOptional?: boolean;
  isLiteralKey?: boolean;
  isPatternKey?: boolean;
  /** For a member: it is called here. */
  isCalled?: boolean;
  /** Where it is called, and the call ends on a later line: the offset of that end. */
  callEnd?: number | undefined;
  /** For a member: it is put on an object here, in a way that the server may not follow. */
  isAttached?: boolean;
  /** In `a.name = function name() {}` and `var name = require("a").name`: the offset of the member, its twin. */
  twinAt?: number | undefined;
  /** For a key in `({ name } = value)`, which the server cannot place: the offset where `.name` reads the same member. */
  probeAt?: number | undefined;
  /** Text that is looked up as a name at run time: a member or export, or a keyword argument. */
  reflects?: "member" | "parameter" | undefined;
  /** Why this declaration's name matters to something that never mentions it. */
  convention?: string | undefined;
  /** For a member or parameter that overrides share: the offset of its class's name, and the attribute or function. */
  slot?: { owner: number | undefined; member: string; isParameter: boolean } | undefined;
}

export type Facts = Omit<Occurrence, "offset">;

export function isText({ role }: Occurrence): boolean {
  return role === "string" || role === "comment";
}
