import type { Item } from "./brackets.ts";
import { looksLikeMacro } from "./lexemes.ts";
import { headOf, NOT_A_NAME, recordIn } from "./statements.ts";

/** What a statement declares. One without `names` only holds its `members`. */
export interface Declared {
  kind: string;
  /** As written: `A::b` has two. */
  names: string[];
  parameters?: Item | undefined;
  members?: Item[] | undefined;
  alias?: string | undefined;
  isSecondary?: boolean;
  sharesStatement?: boolean;
}

interface Call {
  name: Item;
  parameters: Item;
}

const TEST_MACRO = /TEST|SCENARIO/;
const DEFINE = /^#\s*define\s+([\p{ID_Continue}$]+)/u;
const SPECIFIER =
  /^(?:static|extern|const|volatile|constexpr|inline|mutable|class|struct|union|enum|typename|typedef)$/;

/** `owner` is the class that the statement stands in. */
// fallow-ignore-next-line complexity -- A flat list: one guard for each form of declaration.
export function declaredBy(statement: readonly Item[], text: string, owner: string | undefined): Declared | undefined {
  const macro = DEFINE.exec(statement[0]?.text ?? "")?.[1];
  if (macro) return { kind: "macro", names: [macro], isSecondary: true };
  const head = headOf(statement);
  const words = head.filter(({ kind }) => kind === "word").map((item) => item.text);
  const body = statement.findLast((item) => item.text === "{");
  const isAssigned = statement.some(
    (item) => item.text === "=" && item.start >= (head.at(-1)?.end ?? 0) && item.start < (body?.start ?? text.length),
  );
  if (words.includes("namespace"))
    return body && { kind: "namespace", names: namespaceNames(words), members: body.inside };
  if (words[0] === "extern" && head.length === 2 && body) return { kind: "", names: [], members: body.inside };
  const keyword = words.findIndex((word) => word === "using" || word === "concept");
  if (keyword >= 0) return isAssigned ? { kind: "type", names: words.slice(keyword + 1, keyword + 2) } : undefined;
  if (/^_?static_assert$/i.test(words[0] ?? "") || (words.includes("friend") && !body)) return undefined;
  if (body && !isAssigned && recordIn(head) >= 0) return record(statement, head, body);
  const callable = words.includes("typedef") ? undefined : functionIn(head, text, owner, isAssigned ? undefined : body);
  return callable ?? dataIn(head, words, text, owner);
}

/** A variable, a field or a `typedef`. */
function dataIn(head: Item[], words: string[], text: string, owner: string | undefined): Declared | undefined {
  const name = variableIn(head);
  const kind = words.includes("typedef") ? "type" : owner ? "field" : "variable";
  const sharesStatement = head.some((item) => item.text === ",");
  const isSecondary = kind === "type" || words.includes("extern");
  return name && { kind, names: qualified(head, name, text), sharesStatement, isSecondary };
}

function namespaceNames(words: string[]): string[] {
  const names = words.slice(words.indexOf("namespace") + 1);
  const plain = names.filter((name) => !looksLikeMacro(name));
  return plain.length > 0 ? plain : names.slice(0, 1);
}

function record(statement: readonly Item[], head: Item[], body: Item): Declared {
  const at = recordIn(head);
  const kind = head[at]?.text ?? "";
  const colon = head.findIndex(({ text }) => text === ":");
  const tags = head
    .slice(at + 1, colon < 0 ? undefined : colon)
    .filter((item) => item.kind === "word" && !/^(?:final|class|struct|__\w+__)$/.test(item.text));
  const tag = tags.findLast(({ text }) => !looksLikeMacro(text)) ?? tags.at(-1);
  const tagNames = tag ? qualified(head, tag, "") : [];
  const after = statement
    .slice(statement.indexOf(body) + 1)
    .filter((item) => item.kind === "word" && !NOT_A_NAME.test(item.text));
  const declarator = (after.find(({ text }) => !looksLikeMacro(text)) ?? after[0])?.text;
  const members = kind === "enum" ? undefined : body.inside;
  const isTypedef = head.some(({ text }) => text === "typedef");
  if (declarator && (isTypedef || !tag)) return { kind, names: [declarator], alias: tag?.text, members };
  return { kind, names: tagNames, members };
}

// fallow-ignore-next-line complexity -- A flat list of the ways in which a variable or a macro looks like a function.
function functionIn(
  head: Item[],
  text: string,
  owner: string | undefined,
  body: Item | undefined,
): Declared | undefined {
  const calls = callsIn(head);
  const call = calls.find(({ name }) => name.text === owner || !looksLikeMacro(name.text)) ?? calls.at(body ? -1 : 0);
  if (!call) return undefined;
  const { name, parameters } = call;
  const names = qualified(head, name, text);
  const before = head.filter((item) => item.kind === "word" && item.start < name.start && !SPECIFIER.test(item.text));
  const isConstructor = name.text === (names.at(-2) ?? owner) && !names.at(-1)?.startsWith("~");
  const needsNoType = isConstructor || /^(?:~|operator\b)/.test(names.at(-1) ?? "");
  if (before.length === 0 && !needsNoType) return body && definedByMacro(name, parameters);
  // `int x ALIGNED(8);` and `Box box(1);` declare variables.
  const isVariable = looksLikeMacro(name.text) ? before.length > 1 : parameters.inside?.[0]?.kind === "literal";
  if (!body)
    return isVariable && !needsNoType ? undefined : { kind: "prototype", names, parameters, isSecondary: true };
  if (isConstructor) return { kind: "constructor", names, parameters, isSecondary: true };
  return { kind: owner !== undefined || names.length > 1 ? "method" : "function", names, parameters };
}

/** Each name with a list of parameters, up to a constructor's initialisers. */
function callsIn(head: readonly Item[]): Call[] {
  const colon = head.findIndex(({ text }) => text === ":");
  return head
    .slice(0, colon < 0 ? undefined : colon)
    .flatMap((item, at) => (item.text === "(" ? (inParentheses(head, at) ?? callBefore(head, at)) : []));
}

/** `void (*signal(int))(int)` returns a pointer to a function, and `int (max)(…)` hides from a macro. */
function inParentheses(head: readonly Item[], at: number): Call[] | undefined {
  const inside = head[at]?.inside ?? [];
  const next = head[at + 1];
  if (next?.text !== "(" && next?.text !== "[") return undefined;
  if (inside.length > 1) return callsIn(inside);
  if (inside[0]?.kind !== "word" || looksLikeMacro(head[at - 1]?.text ?? "")) return undefined;
  return next.text === "(" ? [{ name: inside[0], parameters: next }] : [];
}

function callBefore(head: readonly Item[], at: number): Call[] {
  const list = head[at] as Item;
  // `f OF((int a))` once served compilers without prototypes.
  const wrapped = list.inside?.length === 1 && list.inside[0]?.text === "(" ? list.inside[0] : undefined;
  const isWrapper = wrapped && /^(?:OF|_*P(?:ARAMS|ROTO)?|Z_ARG)$/.test(head[at - 1]?.text ?? "");
  const name = head[at - (isWrapper ? 2 : 1)];
  if (name?.kind !== "word" || NOT_A_NAME.test(name.text)) return [];
  return [{ name, parameters: isWrapper ? wrapped : list }];
}

/** `TEST(Suite, name) { … }` and `TEST_CASE("title") { … }`. Any other has the macro's name. */
function definedByMacro(macro: Item, parameters: Item): Declared {
  const args = parameters.inside ?? [];
  if (!TEST_MACRO.test(macro.text)) return { kind: "function", names: [macro.text], parameters };
  const title = args.find(({ text }) => text.startsWith('"'))?.text.slice(1, -1);
  const names = title
    ? [title]
    : args
        .filter(({ kind }) => kind === "word")
        .slice(0, 2)
        .map(({ text }) => text);
  return { kind: "test", names, isSecondary: true };
}

function variableIn(head: Item[]): Item | undefined {
  const pointer = head.find(
    ({ text, inside }, at) =>
      text === "(" && inside?.some((item) => /^[*&]$/.test(item.text)) && /^[([]$/.test(head[at + 1]?.text ?? ""),
  );
  if (pointer) return pointer.inside?.findLast(({ kind }) => kind === "word");
  const end = head.findIndex(({ text }, at) => text === "," || text === ":" || (text === "[" && at > 1));
  const words = head
    .slice(0, end < 0 ? undefined : end)
    .filter(({ kind, text }) => kind === "word" && !SPECIFIER.test(text));
  const isAttribute = (word: Item): boolean =>
    looksLikeMacro(word.text) && (word.text.startsWith("__") || head[head.indexOf(word) + 1]?.text === "(");
  const name = words.findLast((word, at) => at < 2 || !isAttribute(word));
  return name !== words[0] && !NOT_A_NAME.test(name?.text ?? "") ? name : undefined;
}

/** A name with the classes and namespaces that are written before it. */
function qualified(head: readonly Item[], name: Item, text: string): string[] {
  let at = head.indexOf(name);
  const own =
    name.text === "operator" ? text.slice(name.start, name.end).replace(/(?<=operator)\s+(?=\W)/, "") : name.text;
  const isDestructor = head[at - 1]?.text === "~";
  const names = [isDestructor ? `~${own}` : own];
  for (at -= Number(isDestructor); head[at - 1]?.text === "::" && head[at - 2]?.kind === "word"; at -= 2)
    names.unshift(head[at - 2]?.text ?? "");
  return names;
}
