import { isInside } from "pi-workbench-core/host";
import { unlistedGaps } from "../bindings/closure.ts";
import { type Cursor, tokenAt } from "../bindings/cursor.ts";
import { nameMatches } from "../bindings/name-matches.ts";
import { type QueryContext, surveyFor, withQuery } from "../bindings/query.ts";
import { allReferences, type ReferenceReport, referencesOf } from "../bindings/references.ts";
import { orderSites } from "../bindings/sites.ts";
import type { FileSetOptions } from "../files/file-set.ts";
import type { FoundFile } from "../files/locate.ts";
import { hasBindings } from "../languages/index.ts";
import { bindingsIn, openProject, openProjectOf } from "../languages/project.ts";
import { ServerMissing } from "../lsp/workspace.ts";
import type { Tally } from "./match-list.ts";
import { describeHolders, otherHolders } from "./other-holders.ts";
import { describeUnanalysed, findUnanalysed } from "./unanalysed.ts";

type Request = FileSetOptions & Cursor & { name: string };

export interface References extends Pick<ReferenceReport, "sections" | "gaps" | "notes"> {
  authorities: string[];
  /** What was found in files that no server reads, and is not among the sections' sites. */
  unlisted: Tally;
}

/** The references of the binding at a cursor. */
export async function referencesAt(file: FoundFile, request: Request, context: QueryContext): Promise<References> {
  const { project, bindings } = await openProjectOf(file, context, request);
  const report = await withQuery(context, project, bindings, request.name, async (query) => {
    const { token, notes } = await tokenAt(query.resolver, file, request);
    const found = await referencesOf(query, project, token, context.cwd);
    return { ...found, notes: [...notes, ...found.notes] };
  }).catch(async (error) => {
    if (!(error instanceof ServerMissing)) throw error;
    const survey = await surveyFor(context, project, bindings, request.name);
    return nameMatches(survey, (path) => project.chosen.has(path), error.message);
  });
  const references = merge([report]);
  if (report.isLocal) return references;
  const { notes, caveats } = describeHolders(await otherHolders(project, request, filesListedIn(references), context));
  references.notes.push(...notes);
  references.gaps.push(...caveats.map(({ reason }) => reason));
  return references;
}

/** Every binding of a name in a folder, and the first `keep` of its lines in files that no server reads. */
export async function referencesByName(
  folder: string | undefined,
  request: Request,
  keep: number,
  context: QueryContext,
): Promise<References> {
  const project = await openProject(context, request);
  const scope = folder ?? project.root;
  const reports: ReferenceReport[] = [];
  for (const bindings of await bindingsIn(project)) {
    // A server is started only for a language in which the name occurs.
    const survey = await surveyFor(context, project, bindings, request.name);
    if (![...survey.sources, ...survey.opaque].some(({ real }) => isInside(scope, real))) continue;
    const report = await withQuery(context, project, bindings, request.name, (query) =>
      allReferences(query, project, scope, context.cwd),
    ).catch((error) => {
      if (!(error instanceof ServerMissing)) throw error;
      return nameMatches(survey, (path) => project.chosen.has(path) && isInside(scope, path), error.message);
    });
    reports.push(report);
  }
  const references = merge(reports);
  references.gaps.push(...unlistedGaps(project, hasBindings));

  const listed = filesListedIn(references);
  const accepts = (path: string): boolean => project.chosen.has(path) && !hasBindings(path) && !listed.has(path);
  const filter = { accepts, ignored: request.ignored };
  const { found: others, unreadable } = await findUnanalysed([request.name], scope, filter, keep, context);
  references.gaps.push(...unreadable);
  if (!others) return references;
  const about = "not analysed, as no language server here reads these files";
  references.sections.push({ tier: "name match", about, sites: others.lines });
  if (others.files.some(({ isCode }) => isCode)) references.gaps.push(`not analysed: ${describeUnanalysed(others)}`);
  const lines = others.total.lines - others.lines.length;
  const files = others.total.files - new Set(others.lines.map(({ file }) => file)).size;
  return { ...references, unlisted: { files, matches: lines, lines } };
}

function merge(reports: readonly ReferenceReport[]): References {
  return {
    authorities: reports.map(({ authority }) => authority),
    sections: reports
      .flatMap(({ sections }) => sections)
      .map((section) => ({ ...section, sites: orderSites(section.sites) }))
      .filter(({ sites }) => sites.length > 0),
    gaps: reports.flatMap(({ gaps }) => gaps),
    notes: reports.flatMap(({ notes }) => notes),
    unlisted: { files: 0, matches: 0, lines: 0 },
  };
}

function filesListedIn({ sections }: References): Set<string> {
  return new Set(sections.flatMap(({ sites }) => sites.map(({ file }) => file.real)));
}
