import { existsSync } from "node:fs";
import { isInside } from "pi-workbench-core/host";
import { countOf, messageOf } from "pi-workbench-core/host/text";
import type { Bindings } from "../bindings/bindings.ts";
import type { Imports } from "../bindings/imports.ts";
import { listProject, type Project } from "../bindings/project.ts";
import type { QueryContext } from "../bindings/query.ts";
import { DEPENDENCY_FOLDERS, languageOf } from "../languages/index.ts";
import type { Workspace } from "../lsp/workspace.ts";
import type { Findings } from "./findings.ts";
import { ImportGraph } from "./importers.ts";

/** Some files that one server can check. */
export interface Area {
  paths: string[];
  project: Project;
  bindings: Bindings;
  imports: Imports | undefined;
  workspace: Workspace;
}

const MAX_SOURCE_FILES = 50_000;
const graphs = new WeakMap<Workspace, ImportGraph>();

/** Sorts files by their servers. One that has none is noted in `findings`. */
export async function areasOf(paths: Iterable<string>, findings: Findings, context: QueryContext): Promise<Area[]> {
  const areas: Area[] = [];
  for (const path of paths) {
    try {
      const area = await areaOf(path, areas, context);
      if (!area.project.isOwn(path)) throw new Error("it belongs to a dependency");
      if (!areas.includes(area)) areas.push(area);
      area.paths.push(path);
    } catch (error) {
      context.signal?.throwIfAborted();
      findings.skip([path], messageOf(error));
    }
  }
  return areas;
}

/** Call it while a job of the area's workspace runs, which has just looked at every file. */
export async function graphOf({ workspace, imports, project, paths }: Area): Promise<ImportGraph | undefined> {
  if (!imports) return undefined;
  const graph = graphs.get(workspace) ?? new ImportGraph(imports, workspace.spec);
  graphs.set(workspace, graph);
  const gone = paths.filter((path) => !existsSync(path));
  await graph.update(project, workspace.stamps, gone);
  return graph;
}

async function areaOf(path: string, known: readonly Area[], context: QueryContext): Promise<Area> {
  const language = languageOf(path);
  const bindings = await language?.bindings?.();
  if (!bindings) throw new Error("no language server is known for this type of file");
  const same = known.find((area) => area.bindings === bindings && isInside(area.project.root, path));
  if (same) return same;
  const { server } = bindings;
  const project = await listProject(context, {}, DEPENDENCY_FOLDERS, { path, rootMarkers: server.rootMarkers });
  if (project.files.filter(server.isSource).length > MAX_SOURCE_FILES)
    throw new Error(`the project has over ${countOf(MAX_SOURCE_FILES, "source file")}; run its own check`);
  const workspace = (await context.servers()).workspace(server, project.root);
  return { paths: [], project, bindings, imports: await language?.imports?.(), workspace };
}
