import { SourceReader } from "pi-workbench-core/anchors";
import { type JsonObject, object, objects, text } from "../reports/json.ts";
import type { OwnUses } from "../reports/model.ts";
import { tokensOf } from "./tokens.ts";

interface Token {
  type: string;
  value: string;
  line: number;
}

type Role = "declares" | "uses" | "mayUse" | "mentions" | "exports";

const DECLARING = new Set("function class const let var type interface enum namespace".split(" "));
const NAMES = new Set(["IdentifierName", "JSXIdentifier"]);
const BLANK = new Set(["WhiteSpace", "LineTerminatorSequence"]);

/** Fallow follows imports only. For each export that its document is about, this finds what the export's own file does with it. */
export async function findOwnUses(document: JsonObject, root: string): Promise<Record<string, OwnUses>> {
  const reader = new SourceReader(root);
  const found: Record<string, OwnUses> = {};
  for (const [path, exports] of Map.groupBy(exportsIn(document), ({ path }) => path)) {
    const source = await reader.read(path);
    if (!source) continue;
    const tokens = tokenize(source.text, path);
    for (const { name } of exports) found[`${path}:${name}`] = usesOf(localName(tokens, name), tokens);
  }
  return found;
}

/** The document if it is a trace, or the traces that an inspection holds. */
export function tracesIn(document: JsonObject): JsonObject[] {
  const inspected = Object.values(object(document.evidence)).map((section) => object(object(section).data));
  return [document, ...inspected].filter((trace) => trace.kind === "trace");
}

function exportsIn(document: JsonObject): { path: string; name: string }[] {
  const traced = tracesIn(document).map((trace) => ({
    path: text(trace.file),
    name: text(trace.export_name ?? trace.symbol),
  }));
  const fixed = objects(document.fixes)
    .filter((fix) => fix.type === "remove_export")
    .map((fix) => ({ path: text(fix.path), name: text(fix.name) }));
  return [...traced, ...fixed].filter(({ name }) => name);
}

function tokenize(source: string, path: string): Token[] {
  const tokens: Token[] = [];
  let line = 1;
  for (const { type, value } of tokensOf(path, source)) {
    // A token of several lines is cut into them, so that a mention has its own line.
    for (const [index, part] of value.split("\n").entries()) {
      line += Number(index > 0);
      if (!BLANK.has(type)) tokens.push({ type, value: part, line });
    }
  }
  return tokens;
}

/** What the file itself calls an export: `a` in `export { a as b }` and in `export default function a`. */
function localName(tokens: Token[], exported: string): string {
  const words = tokens.filter(({ type }) => !type.endsWith("Comment")).map(({ value }) => value);
  const code = ` ${words.join(" ")} `;
  const alias = new RegExp(` export (?:type )?\\{(?: [^{}]*?)? (\\S+) as ${escaped(exported)} `).exec(code);
  const byDefault =
    / export default (?:async |abstract )?(?:function (?:\* )?|class |interface )?([\p{ID_Continue}$]+) /u;
  const [, name = exported] = alias ?? (exported === "default" ? byDefault.exec(code) : null) ?? [];
  return ["function", "class", "async", "extends", "new"].includes(name) ? exported : name;
}

function usesOf(name: string, tokens: Token[]): OwnUses {
  const word = new RegExp(`(?<![\\p{ID_Continue}$])${escaped(name)}(?![\\p{ID_Continue}$])`, "u");
  const lines: Record<Role, Set<number>> = {
    declares: new Set(),
    uses: new Set(),
    mayUse: new Set(),
    mentions: new Set(),
    exports: new Set(),
  };
  // An export without a name of its own cannot be used in its file.
  for (const [index, token] of name === "default" ? [] : tokens.entries()) {
    if (!token.value.includes(name) || !word.test(token.value)) continue;
    lines[roleAt(tokens, index)].add(token.line);
  }
  const possibleUses = [...lines.mayUse].filter((line) => !lines.uses.has(line));
  return {
    isDeclared: lines.declares.size > 0,
    localName: name,
    declaredAt: [...lines.declares][0],
    uses: [...lines.uses],
    possibleUses,
    mentions: [...lines.mentions].filter((line) => !lines.uses.has(line) && !lines.mayUse.has(line)),
  };
}

function roleAt(tokens: Token[], index: number): Role {
  const type = kindOf(tokens[index]);
  if (!NAMES.has(type)) return type.endsWith("Comment") ? "mentions" : "mayUse";
  const [second, previous = "", , next] = [-2, -1, 0, 1].map((offset) => tokens[index + offset]?.value);
  if (previous === "." && second === "exports") return next === "=" ? "exports" : "uses";
  if (previous === "." || previous === "?.") return "mayUse";
  if (isDeclaration(tokens, index)) return "declares";
  if (isHandedOut(tokens, index)) return "exports";
  const isKey = next === ":" && ["{", ",", ";"].includes(previous);
  return isKey ? "mayUse" : "uses";
}

/** After a keyword, in `function* a`, in `const b = 1, a = 2`, or in a pattern. */
function isDeclaration(tokens: Token[], index: number): boolean {
  const at = (offset: number): string => tokens[index + offset]?.value ?? "";
  if (DECLARING.has(at(-1)) || (at(-1) === "*" && at(-2) === "function")) return true;
  return (at(-1) === "," && at(1) === "=") || isDestructured(tokens, index);
}

/** In `const { a, b: c } =` or `const [a, ...b] =`. */
function isDestructured(tokens: Token[], index: number): boolean {
  const next = kindOf(tokens[index + 1]) + kindOf(tokens[index + 2]);
  if (/^\]?:/.test(next)) return false;
  let start = index;
  while (/^(?:[,:{[]|\.{3}|.*Comment|IdentifierName)$/.test(kindOf(tokens[start - 1]))) {
    start--;
    if (/^(?:const|let|var)$/.test(tokens[start]?.value ?? "")) return /^[{[]$/.test(kindOf(tokens[start + 1]));
  }
  return false;
}

/** In `export { a }`, `import { a }`, `export default a`, `module.exports = { a }` or `exports.b = a`. */
function isHandedOut(tokens: Token[], index: number): boolean {
  if (/^[(.[<]/.test(tokens[index + 1]?.value ?? "")) return false;
  let start = index;
  while (start > 0 && /^(?:[,:]|.*Comment|IdentifierName)$/.test(kindOf(tokens[start - 1]))) start--;
  const before = (end: number): string =>
    tokens
      .slice(Math.max(0, end - 4), end)
      .map(({ value }) => value)
      .join(" ");
  const isListed = /\b(?:(?:export|import)(?: type)?|exports =) \{$/.test(before(start));
  return isListed || /\b(?:export default|exports(?: \. \S+)? =)$/.test(before(index));
}

function kindOf(token: Token | undefined): string {
  return token?.type === "Punctuator" ? token.value : (token?.type ?? "");
}

function escaped(name: string): string {
  return name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}
