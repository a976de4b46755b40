import { createRequire } from "node:module";
import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { messageOf, oneLine } from "pi-workbench-core/host/text";
import { type Grammar, PACKAGED_GRAMMARS } from "./grammar.ts";
import { MAX_NESTING } from "./limits.ts";
import type { SyntaxProblem } from "./outline.ts";

type Engine = typeof import("@ast-grep/napi");

// Trees live in native memory that V8 does not count, so dead ones would pile up uncollected.
// A buffer that is never written takes no real memory, and tells V8 that a tree is worth collecting.
const BALLAST_PER_CHARACTER = 100;
// Memory that several large trees once held together is not given back, so each gets enough to cause a collection.
const LARGE_TEXT = 100_000;
const LARGE_BALLAST = 96 * 1024 * 1024;
const ballast = new WeakMap<SgNode, Buffer>();

// Not imported: some hosts have no build of the parser, and what needs none must still load there.
const load = createRequire(import.meta.url);
const usable = new Set<Grammar>();

// Stands for `$` in patterns. Some packages choose `_`, which would turn `_Bool` into a wildcard.
const EXPANDO = "µ";
const USUAL_DEPTH = 80;
const ANY_NODE = { any: [{ kind: "ERROR" }, { not: { kind: "ERROR" } }] };

function engineFor(grammar: Grammar): Engine {
  try {
    const engine: Engine = load("@ast-grep/napi");
    if (grammar.package && !usable.has(grammar)) register(engine, grammar);
    return engine;
  } catch (error) {
    const [reason] = messageOf(error).split(/\n|(?<=\.) /, 1);
    throw new Error(`the ${grammar.name.toLowerCase()} parser is not available here: ${reason}`, { cause: error });
  }
}

function register(engine: Engine, wanted: Grammar): void {
  const entries = PACKAGED_GRAMMARS.flatMap((grammar) => {
    try {
      // Spreading reads the path of the library, which throws where there is no build. The parser would abort.
      return [[grammar.name, { ...load(grammar.package), expandoChar: EXPANDO }]];
    } catch (error) {
      if (grammar === wanted) throw error;
      return [];
    }
  });
  engine.registerDynamicLanguage(Object.fromEntries(entries));
  try {
    engine.parse(wanted.name, "");
  } catch (error) {
    // A process has one registration, and any later one is ignored in silence.
    throw new Error("another package registered its ast-grep grammars first", { cause: error });
  }
  usable.add(wanted);
}

/** Parses off the main thread. Offsets in the tree count UTF-16 units, as JavaScript's strings do. */
export async function parseTree(grammar: Grammar, text: string): Promise<SgNode> {
  const root = (await engineFor(grammar).parseAsync(grammar.name, text)).root();
  const bytes = text.length > LARGE_TEXT ? LARGE_BALLAST : text.length * BALLAST_PER_CHARACTER;
  // fallow-ignore-next-line security-sink -- Only its size matters. It is never read.
  ballast.set(root, Buffer.allocUnsafeSlow(bytes));
  return root;
}

export function parseSnippet(grammar: Grammar, text: string): SgNode {
  return engineFor(grammar).parse(grammar.name, text).root();
}

/** Finding a node's parent takes a step for each level, so work on such a tree would grow with the square of its depth. */
export function isTooDeep(root: SgNode): boolean {
  // A block takes two levels of the tree. The rule for a great depth is slow to build, and few files need it.
  return reaches(root, USUAL_DEPTH) && reaches(root, 2 * MAX_NESTING);
}

// A rule cannot be nested far, but it can name the one below it.
function reaches(root: SgNode, levels: number): boolean {
  const utils: NapiConfig["utils"] = { depth0: ANY_NODE };
  for (let depth = 1; depth <= levels; depth++) utils[`depth${depth}`] = { has: { matches: `depth${depth - 1}` } };
  return root.matches({ rule: { matches: `depth${levels}` }, utils });
}

export function kindOf(node: SgNode | null | undefined): string {
  return node ? String(node.kind()) : "";
}

export function anyKind(kinds: readonly string[]): NapiConfig["rule"] {
  return { any: kinds.map((kind) => ({ kind })) };
}

export function isField(parent: SgNode | null | undefined, field: string, node: SgNode): boolean {
  return parent?.field(field)?.id() === node.id();
}

export function syntaxErrors(root: SgNode): SyntaxProblem[] {
  // A token that the parser had to supply, as in `f(1;`, is no ERROR node, only an empty one.
  // Only leaves are asked for their text, or each character would be copied once for every level above it.
  const supplied = { all: [{ not: { has: ANY_NODE } }, { regex: "^$" }] };
  return root.findAll({ rule: { any: [{ kind: "ERROR" }, supplied] } }).flatMap((node) => {
    const { start, end } = node.range();
    const place = { line: start.line + 1, last: end.line + 1 };
    if (kindOf(node) === "ERROR")
      return { ...place, message: `unexpected ${oneLine(node.text().split(/\r?\n/, 1)[0] ?? "", 40)}` };
    // An empty file or string is empty by right.
    return node.id() === root.id() || kindOf(node).endsWith("_content")
      ? []
      : { ...place, message: `missing ${kindOf(node)}` };
  });
}
