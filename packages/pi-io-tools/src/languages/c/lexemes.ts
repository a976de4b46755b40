/** A piece of C or C++ text. A directive is one, with its continuation lines. */
export interface Lexeme {
  kind: "comment" | "directive" | "literal" | "word" | "mark";
  text: string;
  start: number;
  end: number;
}

const COMMENT = String.raw`//(?:\\\r?\n|.)*|/\*[^]*?(?:\*/|$(?![^]))`;
const QUOTED = String.raw`"(?:\\\r?\n|\\.|[^"\\\r\n])*"|'(?:\\.|[^'\\\r\n])+'`;
const FORMS: Record<Lexeme["kind"], string> = {
  comment: COMMENT,
  directive: String.raw`#(?<=^[ \t\uFEFF]*#)(?:\\\r?\n|${COMMENT}|${QUOTED}|.)*`,
  literal: String.raw`(?:u8|[uUL])?(?:R"(?<fence>[^\s()\\]{0,16})\([^]*?\)\k<fence>"|${QUOTED})|\.?\d(?:[eEpP][+-]|'\w|[\w.])*`,
  word: String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`,
  mark: String.raw`::|->|[=!<>]=|[^\s\\]`,
};
const KINDS = Object.keys(FORMS) as Lexeme["kind"][];
const LEXEME = new RegExp(KINDS.map((kind) => `(?<${kind}>${FORMS[kind]})`).join("|"), "gmu");

export function lexemesOf(text: string): Lexeme[] {
  return Array.from(text.matchAll(LEXEME), ({ 0: found, index, groups }) => ({
    kind: KINDS.find((kind) => groups?.[kind] !== undefined) ?? "mark",
    text: found,
    start: index,
    end: index + found.length,
  }));
}

/** By convention: in capitals, or reserved for the compiler. */
export function looksLikeMacro(word: string): boolean {
  return /^_*[A-Z][A-Z0-9]*_[A-Z0-9_]*$|^_*[A-Z][A-Z0-9]{2,}$|^__\w+$/.test(word);
}
