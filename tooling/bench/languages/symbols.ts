import { type DocumentSymbol, SymbolKind } from "vscode-languageserver-protocol";
import { git } from "../../testkit/index.ts";
import { filesOf, type Project, textOf } from "../projects/project.ts";
import type { Candidate } from "../semantics/random-renames.ts";
import { startBareServer } from "./bare-server.ts";
import type { Subject } from "./subjects.ts";

/** A declaration as the language's server sees it. Lines count from 1. */
export interface ServerSymbol extends Candidate {
  kind: SymbolKind;
  first: number;
  last: number;
}

const CALLABLES: SymbolKind[] = [SymbolKind.Function, SymbolKind.Method, SymbolKind.Constructor];

/** Rust's `impl` blocks and Java's package lines declare no name. */
const NAMELESS: SymbolKind[] = [SymbolKind.Object, SymbolKind.Package];

export function isCallable({ kind }: { kind: SymbolKind }): boolean {
  return CALLABLES.includes(kind);
}

function flatten(symbols: readonly DocumentSymbol[]): DocumentSymbol[] {
  return symbols.flatMap((symbol) => [symbol, ...flatten(isCallable(symbol) ? [] : (symbol.children ?? []))]);
}

function symbolsOf(path: string, lines: readonly string[], tree: readonly DocumentSymbol[]): ServerSymbol[] {
  return flatten(tree).flatMap(({ kind, name: title, range, selectionRange: { start } }) => {
    const name = /^\w+/.exec(lines[start.line]?.slice(start.character) ?? "")?.[0];
    const isAnonymous = title.startsWith("(anonymous");
    if (!name || name === "operator" || !title.includes(name) || isAnonymous || NAMELESS.includes(kind)) return [];
    // gopls calls an embedded interface a method.
    if (kind === SymbolKind.Method && lines[start.line]?.trim() === name) return [];
    const place = { path, line: start.line + 1, column: start.character + 1 };
    return [{ ...place, name, kind, first: range.start.line + 1, last: range.end.line + 1 }];
  });
}

/** Removes what a bare server wrote into the project: its index, and Eclipse's files. */
export function removeServerFiles({ cwd }: Project): void {
  git(cwd, "clean", "-fdx", "--", ".cache", "build/.cache", ".project", ".classpath", ".settings", "target");
}

/** Every declaration outside a function's body in the project's sources. */
export async function serverSymbols(project: Project, subject: Subject): Promise<ServerSymbol[]> {
  const server = await startBareServer(project.cwd, subject, subject.popular.path);
  const symbols: ServerSymbol[] = [];
  for (const path of filesOf(project.cwd, project.sources)) {
    symbols.push(...symbolsOf(path, textOf(project, path).split("\n"), (await server.symbols(path)) ?? []));
  }
  await server.stop();
  removeServerFiles(project);
  return symbols;
}
