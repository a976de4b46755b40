import { MAX_NESTING, TOO_DEEP } from "../../syntax/limits.ts";
import type { Lexeme } from "./lexemes.ts";

interface Branch {
  isDead: boolean;
  lexemes: Lexeme[];
}

export interface Configuration {
  lexemes: Lexeme[];
  /** Whether branches differ in the brackets that they leave open, so that the brackets may match only under other conditions. */
  isGuess: boolean;
}

const CONDITIONAL = /^#\s*(if|el|endif)/;
const NEVER = /^#\s*(?:el)?if\s+0\b/;
const OPENS_SCOPE = /^(?:extern|namespace|inline|\})$/;

/**
 * The code without its conditionals. Where branches hold whole declarations, all are kept.
 * Where they are other ways to write part of one, only the first is.
 */
export function withoutConditionals(all: readonly Lexeme[]): Configuration {
  const top: Branch = { isDead: false, lexemes: [] };
  const open: Branch[][] = [];
  const current = (): Lexeme[] => (open.at(-1)?.at(-1) ?? top).lexemes;
  let isGuess = false;
  const close = (): void => {
    const branches = (open.pop() ?? []).filter(({ isDead }) => !isDead).map(({ lexemes }) => lexemes);
    const codes = branches.map((branch) => branch.filter(({ kind }) => kind !== "directive"));
    const areAlike = codes.length > 1 && new Set(codes.map(depthOf)).size === 1;
    isGuess ||= !areAlike && codes.some((code) => depthOf(code) !== 0 && !OPENS_SCOPE.test(code[0]?.text ?? ""));
    const kept = codes.every(standsAlone) ? branches : branches.slice(0, 1);
    for (const lexeme of kept.flat()) current().push(lexeme);
  };
  for (const lexeme of all) {
    const word = lexeme.kind === "directive" ? CONDITIONAL.exec(lexeme.text)?.[1] : undefined;
    const branch = { isDead: NEVER.test(lexeme.text), lexemes: [] };
    if (word === "if") open.push([branch]);
    else if (word === "el") open.at(-1)?.push(branch);
    else if (word === "endif") close();
    else if (lexeme.kind !== "comment") current().push(lexeme);
    if (open.length > MAX_NESTING) throw new RangeError(`The file ${TOO_DEEP}.`);
  }
  while (open.length > 0) close();
  return { lexemes: top.lexemes, isGuess };
}

function depthOf(code: readonly Lexeme[]): number {
  return code.reduce((depth, { text }) => depth + Number(/^[({[]$/.test(text)) - Number(/^[)}\]]$/.test(text)), 0);
}

function standsAlone(code: readonly Lexeme[]): boolean {
  return depthOf(code) === 0 && /^[;}]$/.test(code.at(-1)?.text ?? ";");
}
