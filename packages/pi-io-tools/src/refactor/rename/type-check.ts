import { countOf, oneLine } from "pi-workbench-core/host/text";
import type { Query, QueryContext } from "../../bindings/query.ts";
import type { Relation } from "../../bindings/relation.ts";
import type { Resolver } from "../../bindings/resolver.ts";
import { siteAt } from "../../bindings/sites.ts";
import type { Source } from "../../bindings/sources.ts";
import { newErrors } from "../../diagnostics/new-errors.ts";
import { type Blocker, blocker } from "./blockers.ts";

export interface TypeCheck {
  blockers: Blocker[];
  checked: number;
  /** Files that the rename could break, and that are past the limit or in another build. */
  unchecked: number;
}

const MAX_FURTHER_FILES = 2000;

/** Checks the files whose types could break once those in `changed` have their texts in `after`. */
export async function typeCheck(
  { resolver, sources }: Query,
  relation: Relation,
  changed: readonly string[],
  after: ReadonlyMap<string, string>,
  context: QueryContext,
): Promise<TypeCheck> {
  const holders = sources.filter(({ tokens }) => tokens.some(({ role }) => role !== "comment")).map(({ real }) => real);
  const near = new Set(relation.isLocal ? changed : [...changed, ...holders]);
  const atRisk = relation.isLocal ? [] : resolver.bindings.renaming.filesAtRisk(resolver, relation);
  const further = atRisk.filter((path) => !near.has(path));
  const unloaded = unloadedFiles(
    resolver,
    sources.filter(({ real }) => near.has(real)),
  );
  const isCheckable = (path: string): boolean => resolver.textOf(path) !== "" && !unloaded.has(path);
  const paths = [...near, ...further.slice(0, MAX_FURTHER_FILES)].filter(isCheckable);
  const before = new Map([...paths, ...after.keys()].map((path) => [path, resolver.textOf(path)]));

  const result = await newErrors(resolver.client, { before, after, paths }, context);
  if (result.status === "unchecked") {
    const reason = `It could not be type-checked: ${result.reason}. Try again`;
    return { blockers: [{ reason, sites: [] }], checked: 0, unchecked: paths.length };
  }
  const errors = result.errors.filter(({ code }) => code !== resolver.bindings.renaming.misnamedFileError);
  const sites = errors.map(({ path, line, message }) =>
    siteAt(context.cwd, { path, line, character: 0 }, oneLine(message.split("\n", 1)[0] ?? "", 200)),
  );
  return {
    blockers: blocker(`It would add ${countOf(sites.length, "type error")}`, sites),
    checked: paths.length,
    unchecked: Math.max(0, further.length - MAX_FURTHER_FILES) + changed.filter((path) => unloaded.has(path)).length,
  };
}

/** The files of other builds, which such a server refuses to check: it has placed none of their tokens. */
function unloadedFiles(resolver: Resolver, sources: readonly Source[]): Set<string> {
  const { refusesUnknownCode, isIncluded } = resolver.bindings.server;
  // One that builds each file apart has no other builds.
  if (!refusesUnknownCode || isIncluded) return new Set();
  const isUnloaded = ({ tokens }: Source): boolean => tokens.every((token) => !resolver.hasPlaced(token));
  return new Set(sources.filter(isUnloaded).map(({ real }) => real));
}
