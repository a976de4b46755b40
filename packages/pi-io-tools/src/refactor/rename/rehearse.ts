import { realpathSync } from "node:fs";
import { displayPath } from "pi-workbench-core/host";
import type { TokenRules } from "../../bindings/bindings.ts";
import type { Query, QueryContext } from "../../bindings/query.ts";
import { findRelation, type Relation } from "../../bindings/relation.ts";
import { Resolver } from "../../bindings/resolver.ts";
import { wordOffsets } from "../../bindings/scan.ts";
import { type Site, siteAt } from "../../bindings/sites.ts";
import { readSource, type Source, type Survey, type Token } from "../../bindings/sources.ts";
import { isText } from "../../bindings/token.ts";
import { serverText } from "../../lsp/client.ts";
import { Snapshot } from "../../text/snapshot.ts";
import { applySplices } from "../../text/splice.ts";
import { type Blocker, blocker } from "./blockers.ts";
import type { FileChange } from "./plan.ts";
import { type TypeCheck, typeCheck } from "./type-check.ts";

interface Rehearsal {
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

/**
 * Tries the rename in the server's memory. The renamed tokens must make up one binding again, no more and no less,
 * and no file may gain a type error.
 */
export async function rehearse(rehearsal: Rehearsal, context: QueryContext): Promise<TypeCheck> {
  const { query, relation, changes, newName, existing, stale } = rehearsal;
  const { resolver } = query;
  const { bindings, client, name } = resolver;
  const changed = await Promise.all(
    changes.map(({ source, after }) =>
      readSource(bindings.tokenRules(source.real) as TokenRules, source, Snapshot.of(after), newName),
    ),
  );
  const texts = new Map(changed.map(({ real, view }) => [real, view]));
  const sources = [...changed, ...existing.sources.filter(({ real }) => !texts.has(real))];
  for (const path of stale) {
    const text = resolver.textOf(path);
    query.workspace.watch(path);
    texts.set(
      path,
      applySplices(
        text,
        wordOffsets(text, name).map((from) => ({ from, to: from + name.length, text: newName })),
      ),
    );
  }

  context.progress(`Checking ${newName} for collisions…`);
  const originals = [...texts.keys()].map((path) => [path, resolver.textOf(path)] as const);
  try {
    for (const [path, text] of texts) client.show(path, text);
    const blockers = await captures(rehearsal, new Resolver(resolver, newName, sources), changed, context.cwd);
    if (blockers.length > 0) return { blockers, checked: 0, unchecked: 0 };
  } finally {
    for (const [path, text] of originals) client.show(path, text);
  }
  // Checked as they will be written: spelt-out shorthands would differ between the two sides.
  for (const { source, after } of changes) texts.set(source.real, serverText(after.text));
  for (const { real, snapshot } of query.sources) client.show(real, serverText(snapshot.document.text));
  return typeCheck(
    query,
    relation,
    changed.map(({ real }) => real),
    texts,
    context,
  );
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
    (token) => !isText(token) && !relation.inferred.has(token) && !after.members.has(counterparts.get(token) as Token),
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
