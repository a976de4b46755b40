import type { Grammar } from "../../syntax/grammar.ts";
import { anyKind, kindOf, parseTree } from "../../syntax/tree.ts";

/** Text that names a file, without its quotes. */
export interface Reference {
  /** A `path` is exact, and taken from the file's folder. A `pattern` is a path whose end is computed or a glob. */
  kind: "module" | "path" | "pattern";
  from: number;
  to: number;
  text: string;
  /** All the code that makes up the reference, where that is more than its text. */
  statement?: { from: number; to: number };
}

interface Literal {
  from: number;
  to: number;
}

const LOOK_BEHIND = 200;
const LOADERS = String.raw`import|require|require\.resolve|import\.meta\.resolve|proxyquire|rewire|esmock`;
const MOCKS = String.raw`\w+\s*\.(?:(?:do|un|doUn|dont|set)?[mM]ock|(?:import|require)(?:Actual|Mock)|(?:unstable_m|unstable_unm)ockModule|createMockFromModule|genMockFromModule)|mock\.module`;
const BEFORE_MODULE = new RegExp(
  String.raw`(?:\b(?:from|import|declare\s+module)|\b(?:${LOADERS}|${MOCKS})(?:<.*>)?\s*\()\s*$`,
);
const BEFORE_PATTERN =
  /\b(?:import\.meta\.glob(?:<.*>)?|require\.context)\s*\(\s*(?:\[(?:\s*["'][^"']*["']\s*,)*\s*)?$/;
const BEFORE_URL = /\bnew\s+URL\(\s*$/;
const AFTER_URL = /^\s*,\s*import\.meta\.url\b/;
const BEFORE_JOINED = /\b(?:join|resolve)\(\s*(?:__dirname|import\.meta\.dirname)\s*,\s*$/;
const MORE_JOINED = /^(?:\s*,\s*(["'])[^"'\\\n]*\1(?=\s*[,)]))*/;
const BEFORE_APPENDED = /\b(?:__dirname|import\.meta\.dirname)\s*\+\s*$/;
const TEMPLATE_FOLDER = /^\$\{\s*(?:__dirname|import\.meta\.dirname)\s*\}(?=\/)/;
const QUOTED = /(["'`])[^"'`\n]*\1/g;
const IN_TYPE_COMMENT = /(?<=\bimport\(\s*["']|@import\b[^"'@]{0,500}["'])[^"'\n]+(?=["'])/g;
const IN_DIRECTIVE = /(?<=^\/\/\/\s*<reference\s+path\s*=\s*["'])[^"'\n]+/g;

/** Every place at which a script names a file. Without a grammar, whatever is in quotes counts as a string. */
export async function referencesIn(text: string, grammar: Grammar | undefined): Promise<Reference[]> {
  if (!grammar) return [...text.matchAll(QUOTED)].flatMap((match) => classify(text, rangeOf(match, 0)) ?? []);
  const root = await parseTree(grammar, text);
  return root.findAll({ rule: anyKind(["string", "template_string", "comment"]) }).flatMap((node) => {
    const { start, end } = node.range();
    if (kindOf(node) === "comment") return inComment(node.text(), start.index);
    return classify(text, { from: start.index, to: end.index }) ?? [];
  });
}

function inComment(comment: string, start: number): Reference[] {
  const found = (kind: Reference["kind"], pattern: RegExp): Reference[] =>
    [...comment.matchAll(pattern)].map((match) => ({ kind, ...rangeOf(match, start), text: match[0] }));
  return comment.startsWith("/**") ? found("module", IN_TYPE_COMMENT) : found("path", IN_DIRECTIVE);
}

function classify(source: string, literal: Literal): Reference | undefined {
  const rawLead = source.slice(Math.max(0, literal.from - LOOK_BEHIND), literal.from);
  const lead = rawLead.replace(/\/\*.*?\*\//gs, "").replace(/(?<=\(\s*)\/\/.*\n/g, "");
  const trail = source.slice(literal.to, literal.to + LOOK_BEHIND);
  const whole = { from: literal.from + 1, to: literal.to - 1, text: source.slice(literal.from + 1, literal.to - 1) };
  const isComputed = whole.text.includes("${") || /^\s*\+/.test(trail);
  const startOf = (pattern: RegExp): number => literal.from - (pattern.exec(lead)?.[0].length ?? 0);

  const folder = TEMPLATE_FOLDER.exec(whole.text)?.[0];
  if (folder)
    return appended(
      { ...whole, from: whole.from + folder.length, text: whole.text.slice(folder.length) },
      literal.from,
    );
  if (BEFORE_APPENDED.test(lead) && whole.text.startsWith("/")) return appended(whole, startOf(BEFORE_APPENDED));
  if (BEFORE_MODULE.test(lead)) return { kind: isComputed ? "pattern" : "module", ...whole };
  if (BEFORE_PATTERN.test(lead)) return { kind: "pattern", ...whole };
  if (BEFORE_URL.test(lead) && AFTER_URL.test(trail) && !/^\w+:|^\//.test(whole.text)) {
    const to = literal.to + (AFTER_URL.exec(trail)?.[0].length ?? 0);
    return { kind: isComputed ? "pattern" : "path", ...whole, statement: { from: literal.from, to } };
  }
  if (!BEFORE_JOINED.test(lead) || whole.text.startsWith("/")) return undefined;
  return joined(source, whole, startOf(BEFORE_JOINED), isComputed);
}

/** The path in `join(__dirname, "a", "b")`, of which `whole` is the first part. */
function joined(source: string, whole: Literal, start: number, isComputed: boolean): Reference {
  const quote = source.charAt(whole.from - 1);
  const trail = source.slice(whole.to + 1, whole.to + 1 + LOOK_BEHIND);
  const more = isComputed ? "" : (MORE_JOINED.exec(trail)?.[0] ?? "");
  const to = whole.to + (more.endsWith(quote) ? more.length : 0);
  const text = source.slice(whole.from, to).replace(/["']\s*,\s*["']/g, "/");
  const statement = { from: start, to };
  return { kind: isComputed ? "pattern" : "path", from: whole.from, to, text, statement };
}

/** The slash that follows the folder stays where it is. */
function appended({ from, to, text }: Literal & { text: string }, start: number): Reference {
  const kind = text.includes("${") ? "pattern" : "path";
  return { kind, from: from + 1, to, text: text.slice(1), statement: { from: start, to } };
}

function rangeOf({ index, 0: text }: RegExpExecArray, start: number): Literal {
  return { from: start + index, to: start + index + text.length };
}
