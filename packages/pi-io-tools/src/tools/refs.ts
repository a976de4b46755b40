import type { Call } from "../call.ts";
import { type FoundFile, findPath } from "../files/locate.ts";
import type { Json, ToolOutput } from "../output/listing.ts";
import { describeNarrowing } from "../search/file-set.ts";
import { MatchList, type Tally } from "../search/match-list.ts";
import { describeUnanalysed, findUnanalysed } from "../search/unanalysed.ts";
import { describeClosure, unlistedGaps } from "../semantics/closure.ts";
import { PYRIGHT, providerFor, TYPESCRIPT } from "../semantics/lsp/providers.ts";
import { assertName, findSourceFile, openProject, tokenAt, withQuery } from "../semantics/query.ts";
import { allReferences, type ReferenceReport, referencesOf } from "../semantics/references.ts";
import type { Project } from "../semantics/servers.ts";
import { orderSites, type Site } from "../semantics/sites.ts";
import type { RefsInput } from "./definitions.ts";

const TIERS = ["binding-proven", "name match", "unresolved"] as const;

export async function refs(input: RefsInput, call: Call): Promise<ToolOutput> {
  assertName(input.name);
  const list = new MatchList(call.settings, input.limit);
  const target = input.path ? findPath(call.cwd, input.path) : undefined;
  const file = target?.stats.isFile() ? target : undefined;
  // Models that must fill every field give 1 for a place that they do not know.
  if (!file && Math.max(input.line ?? 0, input.column ?? 0) > 1)
    throw new Error("line and column need the path of a file.");
  if ((input.column ?? 0) > 1 && !input.line) throw new Error("column needs line.");
  const project = await openProject(call, input, file);
  const folder = target && !file ? target.real : project.root;
  const hasCursor = file !== undefined && providerFor(file.real) !== undefined;
  const reports = hasCursor
    ? [await atCursor(input, file, project, call)]
    : await everywhere(input, project, folder, call);

  const shownAlready = new Set(
    reports.flatMap(({ sections }) => sections.flatMap(({ sites }) => sites.map((site) => site.file.real))),
  );
  const accepts = (path: string): boolean => project.chosen.has(path) && !providerFor(path) && !shownAlready.has(path);
  const unanalysed = reports.some(({ isLocal }) => isLocal)
    ? undefined
    : await findUnanalysed(
        [input.name],
        folder,
        { accepts, ignored: input.ignored },
        hasCursor ? 0 : list.maxMatches,
        call,
      );
  const isElsewhere = unanalysed !== undefined && unanalysed.total.lines > 0;

  const sections = reports
    .flatMap((report) => report.sections)
    .map((section) => ({ ...section, sites: orderSites(section.sites) }))
    .filter(({ sites }) => sites.length > 0);
  const gaps = reports.flatMap((report) => report.gaps);
  const notes = reports.flatMap((report) => report.notes);
  if (!hasCursor) gaps.push(...unlistedGaps(project));
  const tally = (sites: readonly Site[]): Tally => ({
    files: new Set(sites.map((site) => site.file.shown)).size,
    matches: sites.length,
    lines: sites.length,
  });
  const total = tally(sections.flatMap(({ sites }) => sites));
  const counts = Object.fromEntries(TIERS.map((tier) => [tier, 0]));
  for (const { tier, sites } of sections) counts[tier] = (counts[tier] ?? 0) + sites.length;
  if (isElsewhere && hasCursor)
    notes.push(`The name also stands in files of other types: ${describeUnanalysed(unanalysed)}.`);
  if (isElsewhere && !hasCursor) {
    sections.push({
      tier: "name match",
      about: "not analysed, as no language server here reads these files",
      sites: unanalysed.lines,
    });
    counts["name match"] = (counts["name match"] ?? 0) + unanalysed.total.lines;
    for (const field of ["files", "matches", "lines"] as const) total[field] += unanalysed.total[field];
    if (unanalysed.files.some(({ isCode }) => isCode)) gaps.push(`not analysed: ${describeUnanalysed(unanalysed)}`);
  }
  const narrowing = describeNarrowing(input);
  if (narrowing) notes.push(narrowing);
  const { listing } = list;
  listing.note(
    sections.length > 0
      ? `Lines with ${input.name}: ${TIERS.map((tier) => `${counts[tier]} ${tier}`).join(", ")}`
      : `No ${gaps.length > 0 ? "file that could be examined" : "source file"} in the file set${target ? ` under ${target.shown}` : ""} holds ${input.name}.${input.ignored ? "" : " Ignored files need ignored: true."}`,
    ...reports.map(({ authority }) => authority),
    describeClosure(gaps),
    ...notes,
  );

  const references: Json[] = [];
  for (const { tier, about, sites } of sections) {
    if (list.isFull) break;
    list.section(`[${tier}${about ? `: ${about}` : ""}]`);
    sites.every(({ file, line, column, note }, index) => {
      const row = listing.row(call.ledger.open(file, file.snapshot), line, column - 1);
      const isNew = note && (note !== sites[index - 1]?.note || file.real !== sites[index - 1]?.file.real);
      return (
        list.add(file.shown, [row], 1, ...(isNew ? [`-- ${note}`] : [])) &&
        references.push({ path: file.shown, line, column, tier })
      );
    });
  }
  const omitted = list.finish(total);
  return listing.output({ closure: gaps.length > 0 ? "degraded" : "complete", gaps, references, omitted });
}

async function atCursor(
  input: RefsInput,
  { shown }: FoundFile,
  project: Project,
  call: Call,
): Promise<ReferenceReport> {
  const { file, provider } = findSourceFile(call.cwd, input.path ?? shown);
  const cursor = { line: input.line || undefined, column: input.column || undefined };
  return withQuery(call, project, provider, input.name, async (query) =>
    referencesOf(query, project, await tokenAt(query, file, cursor), call.cwd),
  );
}

async function everywhere(input: RefsInput, project: Project, folder: string, call: Call): Promise<ReferenceReport[]> {
  const reports: ReferenceReport[] = [];
  for (const provider of [TYPESCRIPT, PYRIGHT]) {
    // A server is started only for a language in which the name occurs.
    const { sources } = (await call.servers()).workspace(provider, project.root);
    const found = await sources.survey(project.files, provider, input.name, call.cwd, call.signal);
    if (found.sources.length + found.opaque.length === 0) continue;
    reports.push(
      await withQuery(call, project, provider, input.name, (query) => allReferences(query, project, folder, call.cwd)),
    );
  }
  return reports;
}
