import type { Word, WordPart } from "unbash";
import { type Argument, literal, UNKNOWN } from "./argument.ts";
import { isNumeric, type KnownOutput, outputOfScript } from "./content.ts";
import type { Variables } from "./variables.ts";

/** A stretch of a word: known text, or an expansion. */
type Piece = string | Expansion;

interface Expansion {
  content: KnownOutput;
  /** `fields`: split at white space. `matches`: a glob or braces, where every word keeps the text around it. */
  becomes: "one" | "fields" | "matches";
}

const PLAIN_ALTERNATIVES = /^\{[\w./][\w./-]*(?:,[\w./][\w./-]*)*\}$/;

export function argumentOf(word: Word, variables: Variables): Argument {
  const pieces = piecesOf(word, variables);
  const isPipe = word.parts?.length === 1 && word.parts[0]?.type === "ProcessSubstitution";
  const sketch = pieces.map((piece) => (typeof piece === "string" ? piece : UNKNOWN)).join("");
  const expansions = pieces.filter((piece) => typeof piece !== "string");
  if (expansions.length === 0) return literal(sketch);
  const splitsAnywhere = expansions.some(
    ({ content, becomes }) => becomes === "fields" && content !== "number" && content !== "names",
  );
  return {
    value: undefined,
    sketch,
    single: expansions.every(({ content, becomes }) => becomes === "one" || content === "number"),
    mayBeOption: splitsAnywhere || mayStartWithDash(pieces),
    variesInNumbers: expansions.every(({ content }) => isNumeric(content)),
    isPipe,
  };
}

/** What a variable holds once this word is assigned to it. */
export function contentOf(word: Word, variables: Variables): KnownOutput {
  const pieces = piecesOf(word, variables).filter((piece) => piece !== "");
  const [first] = pieces;
  const { value, mayBeOption } = argumentOf(word, variables);
  if (/^(?:\d+|\{\d+\.\.\d+\})$/.test(value ?? word.text)) return "number";
  if (pieces.length === 1 && typeof first === "object" && first.content !== "anything") return first.content;
  if (mayBeOption) return "anything";
  return value !== undefined && /^[\w./@:^-]+$/.test(value) ? "names" : "path";
}

/** What the variable of a `for` loop holds, where the word is split first. */
export function contentOfItems(word: Word, variables: Variables): KnownOutput {
  const content = contentOf(word, variables);
  return (content === "path" || content === "numbers") && argumentOf(word, variables).mayBeOption
    ? "anything"
    : content;
}

// A harmless expansion may be empty, which leaves the decision to whatever follows it.
function mayStartWithDash(pieces: readonly Piece[]): boolean {
  const first = pieces.find((piece) =>
    typeof piece === "string" ? piece !== "" : piece.content === "anything" || piece.content === "number",
  );
  return typeof first === "string" ? first.startsWith("-") : first !== undefined;
}

function piecesOf(word: Word, variables: Variables): Piece[] {
  return word.parts ? word.parts.flatMap((part) => piecesOfPart(part, variables, "fields")) : [word.value];
}

// fallow-ignore-next-line complexity -- A flat case for each kind of part, which the switch narrows.
function piecesOfPart(part: WordPart, variables: Variables, becomes: "one" | "fields"): Piece[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [part.value];
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.flatMap((child) => piecesOfPart(child, variables, "one"));
    case "SimpleExpansion":
      return [{ content: variables.contentOf(part.text.slice(1)), becomes: part.text === "$@" ? "fields" : becomes }];
    case "ParameterExpansion": {
      if (part.prefix === "#") return [{ content: "number", becomes }];
      const isPlain = !part.prefix && !part.index && !part.operation;
      const content = isPlain ? variables.contentOf(part.parameter) : "anything";
      return [{ content, becomes: part.text.includes("@") ? "fields" : becomes }];
    }
    case "CommandExpansion":
      return [{ content: outputOfScript(part.script), becomes }];
    case "ArithmeticExpansion":
      return [{ content: "number", becomes }];
    case "ProcessSubstitution":
      return ["/dev/fd/", { content: "names", becomes: "one" }];
    case "BraceExpansion":
      if (PLAIN_ALTERNATIVES.test(part.text)) return [{ content: "names", becomes: "matches" }];
      return [{ content: "anything", becomes: /[$`]/.test(part.text) ? "fields" : "matches" }];
    default:
      // A file may be named `-i`, so a glob at the start of a word can become an option.
      return [{ content: "anything", becomes: /[$`]/.test(part.text) ? "fields" : "matches" }];
  }
}
