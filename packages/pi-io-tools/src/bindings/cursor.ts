import { oneLine } from "pi-workbench-core/host/text";
import type { FileName } from "../files/locate.ts";
import { kindOf } from "../syntax/tree.ts";
import { findRelation, type Relation } from "./relation.ts";
import type { Resolver } from "./resolver.ts";
import type { Token } from "./sources.ts";
import { isText } from "./token.ts";
import { ServerTrees } from "./trees.ts";

export interface Cursor {
  line?: number | undefined;
  column?: number | undefined;
}

export interface Seed {
  token: Token;
  /** Says so if the token is not quite where the cursor was. */
  notes: string[];
}

/** The tokens of one binding among those that a cursor may mean. */
interface Choice {
  token: Token;
  relation: Relation;
}

const FORGIVEN_LINES = 5;
const MAX_CHOICES = 12;

/** By the kind of node that holds a declaration's name. Grammars agree on these words. */
const NOUNS: [RegExp, string][] = [
  [/parameter/, "a parameter"],
  [/method/, "a method"],
  [/function/, "a function"],
  [/class|struct|interface|enum|type/, "a type"],
  [/import/, "an import"],
];

/** The token that a cursor means. All that it could mean must be one binding. */
export async function tokenAt(resolver: Resolver, file: FileName, cursor: Cursor): Promise<Seed> {
  const { name } = resolver;
  const line = cursor.line || undefined;
  const where = line === undefined ? file.shown : `${file.shown}:${line}`;
  // In `{ name }` the variable is meant, and not the key.
  const inFile = resolver.tokens.filter(
    (token) => token.source.real === file.real && token.half !== "key" && !isText(token),
  );
  const onLine = inFile.filter((token) => line === undefined || token.line === line);
  const isOff = line !== undefined && onLine.length === 0;
  const candidates = isOff
    ? inFile.filter((token) => Math.abs(token.line - line) <= FORGIVEN_LINES)
    : atColumn(onLine, cursor.column || undefined, name, where);
  const [first] = candidates;
  if (!first) {
    const elsewhere = inFile.length > 0 ? ` It is on line ${listOf(inFile, "line")}.` : "";
    throw new Error(`${name} is not in the code of ${where}.${elsewhere}`);
  }
  const choices = candidates.length > 1 ? await choicesAmong(resolver, candidates, line === undefined) : [];
  const token = choices[0]?.token ?? first;
  if (choices.length <= 1)
    return { token, notes: isOff ? [`${name} is not on line ${line}; the one on line ${token.line} was taken.`] : [] };

  throw await askWhich(resolver, choices, where, line === undefined || isOff ? "line" : "column", isOff);
}

async function askWhich(
  resolver: Resolver,
  choices: Choice[],
  where: string,
  field: "line" | "column",
  isOff: boolean,
): Promise<Error> {
  const tokens = choices.map((choice) => choice.token);
  const place = isOff
    ? `is not on ${where}, and has more than one binding near it`
    : `has more than one binding in ${where}`;
  const sharesLine = field === "line" && new Set(tokens.map((one) => one.line)).size < tokens.length;
  const wanted = sharesLine ? "line and column:" : `${field}: one of ${listOf(tokens, field)}.`;
  const trees = new ServerTrees(resolver);
  const lines = await Promise.all(choices.map((choice) => describeChoice(choice, field, trees)));
  return new Error([`${resolver.name} ${place}. Give ${wanted}`, ...lines].join("\n"));
}

function atColumn(tokens: Token[], column: number | undefined, name: string, where: string): Token[] {
  if (column === undefined) return tokens;
  const under = tokens.filter((token) => token.column <= column && column < token.column + name.length);
  if (under.length > 0) return under;
  // Models that must fill every field give 1 for a column that they do not know.
  if (column === 1 || tokens.length === 0) return tokens;
  const headline = `${name} is not at column ${column} of ${where}. It starts at column ${listOf(tokens, "column")}.`;
  throw new Error([headline, ...tokens.slice(0, MAX_CHOICES).map(describePlace)].join("\n"));
}

async function choicesAmong(resolver: Resolver, candidates: Token[], isWholeFile: boolean): Promise<Choice[]> {
  const choices: Choice[] = [];
  const foreign: Choice[] = [];
  for (const token of candidates) {
    if (choices.length >= MAX_CHOICES) break;
    if (choices.some(({ relation }) => relation.members.has(token))) continue;
    const relation = await findRelation(resolver, token, false);
    // In a whole file, what the project does not declare is no rival to what it does.
    const isOwn = relation.declarations.size > 0;
    (isOwn || !isWholeFile ? choices : foreign).push({ token, relation });
  }
  if (choices.length === 0) return foreign.slice(0, MAX_CHOICES);
  return isWholeFile ? withoutVisitors(choices) : choices;
}

/** Another file's member, which this file only reaches through a dot, is no rival to one that it declares itself. */
function withoutVisitors(choices: Choice[]): Choice[] {
  const declaredHere = ({ token, relation }: Choice): Token[] =>
    [...relation.declarations].filter(({ source }) => source === token.source);
  if (!choices.flatMap(declaredHere).some(({ role, isExposed }) => role === "key" || isExposed)) return choices;
  return choices.filter((choice) => choice.token.role !== "member" || declaredHere(choice).length > 0);
}

async function describeChoice({ token, relation }: Choice, field: string, trees: ServerTrees): Promise<string> {
  const [declaration] = relation.declarations;
  const holder = kindOf((await trees.nameAt((declaration ?? token).spelt))?.parent());
  const plainNoun = token.role === "key" || token.role === "member" ? "a member" : "a variable";
  const noun = NOUNS.find(([kinds]) => kinds.test(holder))?.[1] ?? plainNoun;
  const origin = relation.declarations.has(token)
    ? "declared here"
    : declaration
      ? `declared at ${declaration.source.shown}:${declaration.line}`
      : relation.outside.size > 0
        ? "declared outside the project"
        : "that the server cannot place";
  return `${field === "line" ? `line ${token.line}, ` : ""}${describePlace(token)}, ${noun} ${origin}`;
}

/** The column, with the word before the token and the sign after it. */
function describePlace({ source, line, column }: Token): string {
  const text = source.snapshot.document.line(line);
  const before = /[\p{ID_Continue}$]*[^\p{ID_Continue}$]{0,4}$/u.exec(text.slice(Math.max(0, column - 25), column - 1));
  const from = /^#?[\p{ID_Continue}$]+\s?\S?/u.exec(text.slice(column - 1));
  return `column ${column}: \`${oneLine(`${before?.[0] ?? ""}${from?.[0] ?? ""}`.trim(), 80)}\``;
}

function listOf(tokens: readonly Token[], field: "line" | "column"): string {
  return [...new Set(tokens.map((token) => token[field]))].slice(0, 20).join(", ");
}
