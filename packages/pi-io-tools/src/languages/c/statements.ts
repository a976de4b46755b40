import type { TextDocument } from "../../text/document.ts";
import type { Item } from "./brackets.ts";
import { looksLikeMacro } from "./lexemes.ts";

const LABEL_WORD = /^(?:public|protected|private|signals|slots|Q_SIGNALS|Q_SLOTS)$/;
/** Macros that stand by themselves, and macros that qualify the declaration below them. */
const STANDS_ALONE = /BEGIN|_END|END_|PUSH|POP|DECLS|NAMESPACE|WARNING|PRAGMA|^Q_/;
const QUALIFIES = /DEPREC|ATTR|EXPORT|API|PUBLIC|INLINE|NODISCARD|^__/i;
const RECORD = /^(?:class|struct|union|enum)$/;
export const NOT_A_NAME =
  /^(?:decltype|typeof|alignas|_Alignas|_Atomic|noexcept|throw|sizeof|requires|explicit|asm|__\w+__|__(?:declspec|attribute|asm|typeof)|void|int|char|long|short|unsigned|signed|float|double|bool|const|volatile|auto)$/;

/** Splits the items of a file, a namespace or a class into declarations. `owner` is the class, whose constructors have no type. */
export function statementsOf(items: readonly Item[], document: TextDocument, owner?: string): Item[][] {
  const statements: Item[][] = [];
  let current: Item[] = [];
  const finish = (): void => {
    if (current.length > 0) statements.push(current);
    current = [];
  };
  for (const [index, item] of items.entries()) {
    if (item.kind === "directive") {
      if (current.length === 0) statements.push([item]);
      continue;
    }
    if (item.text === "{" && current.length === 0) current = takeOldStyleHead(statements);
    current.push(item);
    const ahead = items.slice(index + 1, index + 4);
    if (item.text === ":" && current.slice(0, -1).every(({ text }) => LABEL_WORD.test(text))) current = [];
    else if (isComplete(current, ahead, document, owner)) finish();
  }
  finish();
  return statements;
}

function isComplete(statement: Item[], ahead: Item[], document: TextDocument, owner: string | undefined): boolean {
  const last = statement.at(-1)?.text;
  if (last === ";" || (last === "{" && endsWithBody(statement, ahead[0]))) return true;
  return statement.length <= 2 && isLoneMacro(statement, ahead, document, owner);
}

/** The items before a statement's value or body, without template arguments, and with an operator as one word. */
export function headOf(statement: readonly Item[]): Item[] {
  const head: Item[] = [];
  let angles = 0;
  for (let index = 0; index < statement.length; index++) {
    const item = statement[index] as Item;
    if (item.text === "<") angles++;
    else if (item.text === ">" && angles > 0) angles--;
    else if (angles > 0 || item.text === "template") continue;
    else if (/^[={;]$/.test(item.text)) break;
    else if (item.text !== "operator") head.push(item);
    else {
      const parameters = statement.findIndex((other, at) => at > index + 1 && other.text === "(");
      const sign = statement.slice(index + 1, parameters < 0 ? undefined : parameters);
      head.push({ ...item, end: sign.at(-1)?.end ?? item.end });
      index += sign.length;
    }
  }
  return head;
}

/** Where the word of a record stands in a head that declares one, or -1. */
export function recordIn(head: readonly Item[]): number {
  const index = head.findIndex(({ text }) => RECORD.test(text));
  const colon = head.findIndex(({ text }) => text === ":");
  const rest = head.slice(index + 1, colon < 0 ? undefined : colon);
  const isCall = (item: Item, at: number): boolean => {
    const callee = rest[at - 1]?.text ?? "";
    return item.text === "(" && (at === rest.length - 1 || !(looksLikeMacro(callee) || NOT_A_NAME.test(callee)));
  };
  return rest.some(isCall) ? -1 : index;
}

/** Whether the braces that a statement has reached are a body that needs no semicolon. */
function endsWithBody(statement: readonly Item[], next: Item | undefined): boolean {
  if (next && /^(?:[,{;]|catch)$/.test(next.text)) return false;
  const head = headOf(statement);
  const afterHead = statement.find((item) => item.start >= (head.at(-1)?.end ?? 0) && /^[={]$/.test(item.text));
  return afterHead?.text !== "=" && recordIn(head) < 0;
}

/** A macro on a line of its own has no semicolon to end it. It may also be the type of the function below it. */
// fallow-ignore-next-line complexity -- A flat list of the layouts in which real headers write macros.
function isLoneMacro([word, args]: Item[], ahead: Item[], document: TextDocument, owner: string | undefined): boolean {
  const [next, second] = ahead;
  if (word?.kind !== "word" || (args && args.text !== "(") || !next || /^[({;:,=]$/.test(next.text)) return false;
  if (word.text === owner || (!looksLikeMacro(word.text) && (!args || NOT_A_NAME.test(word.text)))) return false;
  const gap = document.lineAt(next.start) - document.lineAt((args ?? word).end - 1);
  if (gap === 0) return false;
  const isBareName = next.kind === "word" && second?.text === "(" && next.text !== owner && !looksLikeMacro(next.text);
  if (gap === 1 && (isBareName || next.text === "*") && !STANDS_ALONE.test(word.text)) return false;
  const isSetApart = next.kind === "directive" ? !QUALIFIES.test(word.text) : gap > 1;
  return (
    isSetApart ||
    STANDS_ALONE.test(word.text) ||
    LABEL_WORD.test(next.text) ||
    (args !== undefined && !QUALIFIES.test(word.text))
  );
}

/** In `int f(a) int a; { … }` semicolons stand between a function's head and its body. */
function takeOldStyleHead(statements: Item[][]): Item[] {
  const isHead = (statement: Item[]): boolean =>
    statement.some(
      ({ text, inside = [] }, at) =>
        text === "(" &&
        statement[at + 1]?.kind === "word" &&
        inside.every((item, n) => (n % 2 ? item.text === "," : item.kind === "word")),
    );
  const from = statements.findLastIndex((statement) => statement.at(-1)?.text !== ";" || isHead(statement));
  return statements[from]?.at(-1)?.text === ";" ? statements.splice(from).flat() : [];
}
