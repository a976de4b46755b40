import { countOf } from "pi-workbench-core/host/text";
import type { Servers } from "../lsp/servers.ts";
import type { WorkContext, Workspace } from "../lsp/workspace.ts";
import type { Bindings } from "./bindings.ts";
import type { Project } from "./project.ts";
import { Resolver } from "./resolver.ts";
import { SourceCache, type Survey } from "./sources.ts";

export interface Query extends Survey {
  workspace: Workspace;
  resolver: Resolver;
}

export interface QueryContext extends WorkContext {
  cwd: string;
  servers(): Promise<Servers>;
}

const caches = new WeakMap<Workspace, SourceCache>();

export function assertName(name: string): void {
  if (/^#?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name)) return;
  throw new Error(`${JSON.stringify(name)} is not an identifier. Give the bare name, such as run for Task.run.`);
}

/** Finds every token of a name in the project. It starts no server. */
export async function surveyFor(
  context: QueryContext,
  project: Project,
  bindings: Bindings,
  name: string,
): Promise<Survey> {
  const workspace = (await context.servers()).workspace(bindings.server, project.root);
  return cacheOf(workspace, bindings).survey(project.files, name, context.cwd, context.signal);
}

/** Runs `work` with every token of `name` found and shown to the server. */
export async function withQuery<T>(
  context: QueryContext,
  { root, files }: Project,
  bindings: Bindings,
  name: string,
  work: (query: Query) => Promise<T>,
): Promise<T> {
  const { cwd, signal, progress } = context;
  const workspace = (await context.servers()).workspace(bindings.server, root);
  return workspace.run(files, context, async (client) => {
    progress(`Finding every ${name}…`);
    const survey = await cacheOf(workspace, bindings).survey(files, name, cwd, signal, workspace.stamps);
    progress(`Resolving ${name} in ${countOf(survey.sources.length, "file")}…`);
    const projectFiles = files.filter(bindings.server.isSource);
    const resolver = new Resolver({ bindings, client, projectFiles, signal }, name, survey.sources);
    const result = await work({ ...survey, workspace, resolver });
    for (const path of resolver.visited) workspace.watch(path);
    return result;
  });
}

function cacheOf(workspace: Workspace, bindings: Bindings): SourceCache {
  const known = caches.get(workspace);
  if (known) return known;
  const cache = new SourceCache(bindings);
  caches.set(workspace, cache);
  workspace.onStop(() => cache.clear());
  return cache;
}

/** `Provider: …; project: …`. */
export function describeAuthority({ workspace, resolver }: Query, paths: Iterable<string>): string {
  const projects = [...new Set([...new Set(paths)].map((path) => workspace.spec.authority(workspace.root, path)))];
  const more = projects.length > 5 ? ` and ${projects.length - 5} more` : "";
  return `Provider: ${resolver.client.name}. Project: ${projects.slice(0, 5).join(", ") || "none"}${more}.`;
}
