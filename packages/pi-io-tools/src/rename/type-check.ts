import { countOf, oneLine } from "pi-workbench-core/host";
import type { Call } from "../call.ts";
import type { CompileError } from "../semantics/lsp/client.ts";
import type { Query } from "../semantics/query.ts";
import type { Relation } from "../semantics/relation.ts";
import type { Resolver } from "../semantics/resolver.ts";
import { siteAt } from "../semantics/sites.ts";
import { codeLanguageOf } from "../syntax/languages.ts";
import { type Blocker, blocker } from "./blockers.ts";

const MAX_CHECKED_FILES = 2000;
const FORCE_CHECK = "// @ts-check\n";

/** The files whose types the rename could break. Types match by shape, so for a member that can be any file. */
export function filesToCheck({ resolver, sources }: Query, relation: Relation, changed: readonly string[]): string[] {
  const { isMember, isExposed, isParameter } = relation.reach;
  if (!isMember && !isExposed && !isParameter) return [...changed];
  const { projectFiles, client } = resolver;
  const holders = sources.filter(({ tokens }) => tokens.some(({ role }) => role !== "comment")).map(({ real }) => real);
  const mayMatchByShape = isMember || resolver.tokens.some(({ role }) => role === "key");
  // Pyright is too slow to check a whole project, so it gets the files that name the member's classes.
  const further =
    client.provider.family === "python" ? filesNamingOwners(resolver, relation) : mayMatchByShape ? projectFiles : [];
  return [...new Set([...changed, ...holders, ...further.slice(0, MAX_CHECKED_FILES)])].filter(
    (path) => resolver.textOf(path) !== "",
  );
}

/** Errors that `checked` has with the texts in `after`, and lacks without them. The server is left as it was. */
export async function addedErrors(
  resolver: Resolver,
  checked: readonly string[],
  after: ReadonlyMap<string, string>,
  call: Call,
): Promise<Blocker[]> {
  const { client } = resolver;
  const before = new Map([...checked, ...after.keys()].map((path) => [path, resolver.textOf(path)]));
  const errorsWith = async (
    texts: ReadonlyMap<string, string>,
    paths: readonly string[],
  ): Promise<Map<string, CompileError[]>> => {
    for (const [path, text] of before) client.show(path, checkable(path, texts.get(path) ?? text));
    const found = new Map<string, CompileError[]>();
    for (const [index, path] of paths.entries()) {
      if (index % 20 === 0) call.progress(`Type-checking: ${index} of ${countOf(paths.length, "file")}…`);
      const errors = await client.errors(path, call.signal);
      if (errors.length > 0) found.set(path, errors);
    }
    return found;
  };
  try {
    const now = await errorsWith(after, checked);
    const then = now.size > 0 ? await errorsWith(before, [...now.keys()]) : now;
    const sites = [...now].flatMap(([path, errors]) =>
      without(errors, then.get(path) ?? []).map(({ line, message }) => {
        const place = { path, line: line - Number(isUnchecked(path)), character: 0 };
        return siteAt(call.cwd, place, oneLine(message.split("\n", 1)[0] ?? "", 200));
      }),
    );
    return blocker(`It would add ${countOf(sites.length, "type error")}`, sites);
  } finally {
    for (const [path, text] of before) client.show(path, text);
  }
}

function isUnchecked(path: string): boolean {
  return codeLanguageOf(path) === "javascript";
}

// Code that nobody type-checks breaks just the same. Its old errors do no harm, since only new ones count.
function checkable(path: string, text: string): string {
  const strict = text.replace(/(?<=\/\/\s*)@ts-nocheck/g, "@ts-checked");
  return isUnchecked(path) ? FORCE_CHECK + strict.replace(/^#!/, "//") : strict;
}

// A rename moves no line, and messages hold the name, so errors are told apart by line and code.
function without(errors: readonly CompileError[], known: readonly CompileError[]): CompileError[] {
  const keyOf = ({ line, code }: CompileError): string => `${line}:${code}`;
  const unmatched = Map.groupBy(known, keyOf);
  return errors.filter((error) => !unmatched.get(keyOf(error))?.pop());
}

function filesNamingOwners(resolver: Resolver, { members }: Relation): string[] {
  const owners = [...members].flatMap(({ slot, source }) =>
    slot?.owner === undefined
      ? []
      : (/^\p{ID_Continue}+/u.exec(source.snapshot.document.text.slice(slot.owner, slot.owner + 200)) ?? []),
  );
  if (owners.length === 0) return [];
  const anyOwner = new RegExp(`(?<!\\w)(?:${[...new Set(owners)].join("|")})(?!\\w)`);
  return resolver.projectFiles.filter((path) => anyOwner.test(resolver.textOf(path)));
}
