import { realpathSync } from "node:fs";
import { countOf, displayPath, oneLine } from "pi-workbench-core/host";
import type { CompileError } from "../semantics/lsp/client.ts";
import type { Query } from "../semantics/query.ts";
import { findRelation, type Relation } from "../semantics/relation.ts";
import { Resolver } from "../semantics/resolver.ts";
import { type Site, siteAt } from "../semantics/sites.ts";
import { readSource, type Source, type Survey, type Token } from "../semantics/sources.ts";
import { wordOffsets } from "../semantics/tokens/scan.ts";
import { isText } from "../semantics/tokens/token.ts";
import { showFromDisk } from "../semantics/workspace.ts";
import { Snapshot } from "../text/snapshot.ts";
import { applySplices } from "../text/splice.ts";
import type { Call } from "../tools/call.ts";
import { type Blocker, blocker } from "./blockers.ts";
import type { FileChange } from "./plan.ts";

export interface Rehearsal {
  query: Query;
  seed: Token;
  relation: Relation;
  changes: FileChange[];
  newName: string;
  /** The tokens that have the new name already. */
  existing: Survey;
  /** Built declaration files, which are rehearsed as the next build will write them. */
  stale: string[];
}

const MAX_CHECKED_FILES = 2000;

/**
 * Tries the rename in the server's memory. The renamed tokens must make up one binding again, no more and no less,
 * and no file may gain a type error. Returns what blocks it, and how many files were type-checked.
 */
export async function rehearse(rehearsal: Rehearsal, call: Call): Promise<{ blockers: Blocker[]; checked: number }> {
  const { query, changes, newName, existing, stale } = rehearsal;
  const { client, projectFiles } = query.resolver;
  const changed = await Promise.all(
    changes.map(({ source, after }) => readSource(source, Snapshot.of(after), newName)),
  );
  const sources = [
    ...changed,
    ...existing.sources.filter(({ real }) => !changed.some((source) => source.real === real)),
  ];
  const checked = filesToCheck(rehearsal);
  const errorsAfter = new Map<string, CompileError[]>();
  for (const path of checked) if (client.shownText(path) === undefined) showFromDisk(client, path);
  const built = new Map(stale.map((path) => [path, query.resolver.textOf(path)]));
  try {
    const { name } = query.resolver;
    for (const [path, text] of built) {
      query.workspace.watch(path);
      client.show(
        path,
        applySplices(
          text,
          wordOffsets(text, name).map((from) => ({ from, to: from + name.length, text: newName })),
        ),
      );
    }
    call.progress(`Checking ${newName} for collisions…`);
    const blockers = await captures(
      rehearsal,
      new Resolver(client, newName, sources, projectFiles, call.signal),
      changed,
      call.cwd,
    );
    if (blockers.length > 0) return { blockers, checked: 0 };
    for (const [index, path] of checked.entries()) {
      if (index % 20 === 0) call.progress(`Type-checking the result: ${index} of ${countOf(checked.length, "file")}…`);
      const errors = await client.errors(path, call.signal);
      if (errors.length > 0) errorsAfter.set(path, errors);
    }
  } finally {
    for (const { source } of changes) client.show(source.real, source.view);
    for (const [path, text] of built) client.show(path, text);
  }

  const added: (Site | undefined)[] = [];
  for (const [path, errors] of errorsAfter) {
    // A rename moves no line, and messages hold the name, so errors are told apart by line and code.
    const known = (await client.errors(path, call.signal)).map(({ line, code }) => `${line}:${code}`);
    for (const { line, code, message } of errors) {
      const index = known.indexOf(`${line}:${code}`);
      if (index >= 0) known.splice(index, 1);
      else added.push(siteAt(call.cwd, { path, line, character: 0 }, oneLine(message.split("\n", 1)[0] ?? "", 200)));
    }
  }
  return { blockers: blocker(`It would add ${countOf(added.length, "type error")}`, added), checked: checked.length };
}

async function captures(
  { seed, relation, changes, newName }: Rehearsal,
  resolver: Resolver,
  changed: Source[],
  cwd: string,
): Promise<Blocker[]> {
  const counterparts = new Map<Token, Token | undefined>();
  changes.forEach(({ renamed }, index) => {
    const byOffset = Map.groupBy(changed[index]?.tokens ?? [], ({ offset }) => offset);
    for (const [token, offset] of renamed)
      counterparts.set(
        token,
        byOffset.get(offset)?.find(({ half }) => !half || half === token.half),
      );
  });
  const newSeed = counterparts.get(seed);
  if (!newSeed) return [{ reason: `${newName} would not parse as a name here`, sites: [] }];
  const after = await findRelation(resolver, newSeed, true);
  const expected = new Set(counterparts.values());
  const gained = [...after.members].filter((token) => !expected.has(token) && !isText(token));
  const lost = [...relation.members].filter(
    (token) => !isText(token) && !after.members.has(counterparts.get(token) as Token),
  );
  const captors = await resolver.allDefinitions(lost.flatMap((token) => counterparts.get(token) ?? []));

  // Lines are shown as they are on disk, where the rename has not happened.
  const onDisk = ({ source, line }: Token, note?: string): Site | undefined =>
    siteAt(cwd, { path: source.real, line: line - 1, character: 0 }, note);
  const [external] = after.outside.values();
  return [
    ...blocker(
      `Collision: these would become the same binding or member as ${newName}`,
      gained.slice(0, 50).map((token) => onDisk(token)),
    ),
    ...blocker(`Collision: some uses would no longer refer to it`, [
      ...[...captors.values()]
        .flatMap(({ tokens }) => tokens)
        .filter((token) => !expected.has(token))
        .map((token) => onDisk(token, `the ${newName} that would capture them`)),
      ...lost.slice(0, 50).map((token) => onDisk(token, "a use that would be lost")),
    ]),
    ...blocker(
      `Collision: it would merge with the ${newName} of ${displayPath(realpathSync.native(cwd), external?.path ?? cwd)}`,
      external ? [siteAt(cwd, external)] : [],
    ),
  ];
}

// Types match by shape, so renaming a member can break a file that never names it.
function filesToCheck({ query: { resolver, sources }, relation, changes }: Rehearsal): string[] {
  const { isMember, isExposed, isParameter } = relation.reach;
  const changed = changes.map(({ source }) => source.real);
  if (!isMember && !isExposed && !isParameter) return changed;
  const holders = sources.filter(({ tokens }) => tokens.some(({ role }) => role !== "comment")).map(({ real }) => real);
  const { projectFiles, client } = resolver;
  const owners = [...relation.members].flatMap(({ slot, source }) =>
    slot?.owner === undefined
      ? []
      : (/^\p{ID_Continue}+/u.exec(source.snapshot.document.text.slice(slot.owner, slot.owner + 200)) ?? []),
  );
  const mayMatchByShape = isMember || resolver.tokens.some(({ role }) => role === "key");
  // Pyright is too slow to check a whole project, so it gets the files that name the member's classes.
  const further =
    client.provider.family === "python"
      ? projectFiles.filter(
          (path) => owners.length > 0 && new RegExp([...new Set(owners)].join("|")).test(resolver.textOf(path)),
        )
      : projectFiles.filter(() => mayMatchByShape);
  return [...new Set([...changed, ...holders, ...further.slice(0, MAX_CHECKED_FILES)])].filter(
    (path) => projectFiles.includes(path) && resolver.textOf(path) !== "",
  );
}
