import { describeClosure } from "../bindings/closure.ts";
import { assertName } from "../bindings/query.ts";
import type { Site } from "../bindings/sites.ts";
import { describeNarrowing } from "../files/file-set.ts";
import { type FoundFile, findPath } from "../files/locate.ts";
import { hasBindings } from "../languages/index.ts";
import type { Json, ToolOutput } from "../output/listing.ts";
import { type References, referencesAt, referencesByName } from "../search/find-references.ts";
import { MatchList, rowsAround } from "../search/match-list.ts";
import type { ToolContext } from "./context.ts";
import type { RefsInput } from "./definitions.ts";

const TIERS = ["binding-proven", "name match", "unresolved"] as const;
const MAX_CALL_LINES = 10;

export async function refs(input: RefsInput, ctx: ToolContext): Promise<ToolOutput> {
  assertName(input.name);
  const list = new MatchList(ctx.settings, input.limit);
  const target = input.path ? findPath(ctx.cwd, input.path) : undefined;
  const file = target?.stats.isFile() ? target : undefined;
  const folder = file ? undefined : target;
  assertCursor(input, file);
  const found =
    file && hasBindings(file.real)
      ? await referencesAt(file, input, ctx)
      : await referencesByName(folder?.real, input, list.maxMatches, ctx);

  const { sections, gaps, unlisted } = found;
  const { listing } = list;
  listing.note(headline(found, input, folder), ...found.authorities, describeClosure(gaps), ...found.notes);
  listing.note(...describeNarrowing(input));
  const references: Json[] = [];
  const all = sections.flatMap(({ sites }) => sites);
  // Whole calls never push a reference out.
  const wholeLines = all.slice(0, list.maxMatches).reduce((sum, site) => sum + lastLineOf(site) - site.line + 1, 0);
  const showsCalls = wholeLines <= ctx.settings.searchResultBudget.maxVisibleLines;
  for (const { tier, about, sites } of sections) {
    if (list.isFull) break;
    list.section(about ? `[${tier}: ${about}]` : `[${tier}]`);
    const shown = showSites(list, sites, showsCalls, ctx);
    references.push(...shown.map(({ file, line, column }) => ({ path: file.shown, line, column, tier })));
  }
  const lines = all.length + unlisted.lines;
  const files = new Set(all.map((site) => site.file.shown)).size + unlisted.files;
  const omitted = list.finish({ files, matches: lines, lines });
  return listing.output({ closure: gaps.length > 0 ? "degraded" : "complete", gaps, references, omitted });
}

/** Models that must fill every field give 1 for a place that they do not know. */
function assertCursor({ line = 0, column = 0 }: RefsInput, file: FoundFile | undefined): void {
  if (!file && Math.max(line, column) > 1) throw new Error("line and column need the path of a file.");
  if (column > 1 && !line) throw new Error("column needs line.");
}

/** Returns those that fitted. */
function showSites(list: MatchList, sites: Site[], showsCalls: boolean, { ledger }: ToolContext): Site[] {
  for (const [index, site] of sites.entries()) {
    const { file, line, column, note } = site;
    const range = { first: line, last: showsCalls ? lastLineOf(site, sites[index + 1]) : line };
    const rows = rowsAround(list.listing, ledger.open(file, file.snapshot), range, new Map([[line, column - 1]]));
    const previous = sites[index - 1];
    const isNoted = note === previous?.note && file.real === previous?.file.real;
    const labels = note && !isNoted ? [`-- ${note}`] : [];
    if (!list.add(file.shown, rows, 1, ...labels)) return sites.slice(0, index);
  }
  return sites;
}

/** A short call is shown to its end, or up to the next reference. */
function lastLineOf({ file, line, last = line }: Site, next?: Site): number {
  if (last - line >= MAX_CALL_LINES) return line;
  return next?.file.real === file.real ? Math.max(line, Math.min(last, next.line - 1)) : last;
}

function headline({ sections, gaps, unlisted }: References, input: RefsInput, folder: FoundFile | undefined): string {
  if (sections.length === 0) {
    const files = gaps.length > 0 ? "file that could be examined" : "source file";
    const where = folder ? ` under ${folder.shown}` : "";
    const hint = input.ignored ? "" : " Ignored files need ignored: true.";
    return `No ${files} in the file set${where} holds ${input.name}.${hint}`;
  }
  const counts = { "binding-proven": 0, "name match": unlisted.lines, unresolved: 0 };
  for (const { tier, sites } of sections) counts[tier] += sites.length;
  return `Lines with ${input.name}: ${TIERS.map((tier) => `${counts[tier]} ${tier}`).join(", ")}`;
}
