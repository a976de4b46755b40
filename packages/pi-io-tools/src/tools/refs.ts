import type { Call } from "../call.ts";
import { findPath } from "../files/locate.ts";
import type { Json, ToolOutput } from "../output/listing.ts";
import { MatchList } from "../search/match-list.ts";
import { PYRIGHT, TYPESCRIPT } from "../semantics/lsp/providers.ts";
import { assertName, findSourceFile, openProject, readProject, tokenAt, withQuery } from "../semantics/query.ts";
import { allReferences, type ReferenceReport, referencesOf } from "../semantics/references.ts";
import { orderSites } from "../semantics/sites.ts";
import type { RefsInput } from "./definitions.ts";

const TIERS = ["binding-proven", "name match", "unresolved"] as const;

export async function refs(input: RefsInput, call: Call): Promise<ToolOutput> {
  assertName(input.name);
  const list = new MatchList(call.settings, input.limit);
  const target = input.path ? findPath(call.cwd, input.path) : undefined;
  if ((input.line || input.column) && !target?.stats.isFile())
    throw new Error("line and column need the path of a file.");
  if (input.column && !input.line) throw new Error("column needs line.");
  const reports = target?.stats.isFile()
    ? [await atCursor(input, target.shown, call)]
    : await everywhere(input, target?.real, call);

  const sections = reports
    .flatMap((report) => report.sections)
    .map((section) => ({ ...section, sites: orderSites(section.sites) }))
    .filter(({ sites }) => sites.length > 0);
  const gaps = reports.flatMap((report) => report.gaps);
  const counts = TIERS.map((tier) =>
    sections.reduce((sum, section) => sum + (section.tier === tier ? section.sites.length : 0), 0),
  );
  const { listing } = list;
  listing.note(
    sections.length > 0
      ? `Lines with ${input.name}: ${TIERS.map((tier, index) => `${counts[index]} ${tier}`).join(", ")}`
      : `No source file in the file set${target ? ` under ${target.shown}` : ""} holds ${input.name}.${input.ignored ? "" : " Ignored files need ignored: true."}`,
    ...reports.map(({ authority }) => authority),
    gaps.length > 0 ? `Closure: degraded (${gaps.join("; ")}).` : "Closure: complete.",
    ...reports.flatMap(({ notes }) => notes),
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
  const all = sections.flatMap(({ sites }) => sites);
  const omitted = list.finish({
    files: new Set(all.map(({ file }) => file.shown)).size,
    matches: all.length,
    lines: all.length,
  });
  return listing.output({ closure: gaps.length > 0 ? "degraded" : "complete", gaps, references, omitted });
}

async function atCursor(input: RefsInput, path: string, call: Call): Promise<ReferenceReport> {
  const { file, provider } = findSourceFile(call.cwd, input.path ?? path);
  const cursor = { line: input.line || undefined, column: input.column || undefined };
  return readProject(call, input, file, (project) =>
    withQuery(call, project, provider, input.name, async (query) =>
      referencesOf(query, project, await tokenAt(query, file, cursor), call.cwd),
    ),
  );
}

async function everywhere(input: RefsInput, folder: string | undefined, call: Call): Promise<ReferenceReport[]> {
  const project = await openProject(call, input);
  const reports: ReferenceReport[] = [];
  for (const provider of [TYPESCRIPT, PYRIGHT]) {
    // A server is started only for a language in which the name occurs.
    const { sources } = (await call.servers()).workspace(provider, project.root);
    const found = await sources.survey(project.files, provider, input.name, call.cwd, call.signal);
    if (found.sources.length + found.opaque.length === 0) continue;
    reports.push(
      await withQuery(call, project, provider, input.name, (query) =>
        allReferences(query, project, folder ?? project.root, call.cwd),
      ),
    );
  }
  return reports;
}
