import { countOf } from "pi-workbench-core/host/text";
import type { FileName } from "../files/locate.ts";
import type { Servers } from "../lsp/servers.ts";
import type { WorkContext, Workspace } from "../lsp/workspace.ts";
import type { Bindings } from "./bindings.ts";
import type { Project } from "./project.ts";
import { findRelation } from "./relation.ts";
import { Resolver } from "./resolver.ts";
import { SourceCache, type Survey, type Token } from "./sources.ts";
import { isText } from "./token.ts";

export interface Query extends Survey {
  workspace: Workspace;
  resolver: Resolver;
}

export interface QueryContext extends WorkContext {
  cwd: string;
  servers(): Promise<Servers>;
}

export interface Cursor {
  line?: number | undefined;
  column?: number | undefined;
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

/** The token that a cursor means. Without a line, the file must hold only one binding of the name. */
export async function tokenAt({ resolver }: Query, file: FileName, cursor: Cursor): Promise<Token> {
  const line = cursor.line || undefined;
  const column = cursor.column || undefined;
  const { name } = resolver;
  // In `{ name }` the variable is meant, and not the key.
  const inFile = resolver.tokens.filter(
    (token) => token.source.real === file.real && token.half !== "key" && !isText(token),
  );
  const onLine = inFile.filter((token) => line === undefined || token.line === line);
  const atColumn = onLine.filter(
    (token) => column === undefined || (token.column <= column && column < token.column + name.length),
  );
  // Models that must fill every field give 1 for a column that they do not know.
  const matches = column === 1 && atColumn.length === 0 ? onLine : atColumn;
  const [first] = matches;
  const listed = (tokens: Token[], field: "line" | "column"): string =>
    [...new Set(tokens.map((token) => token[field]))].slice(0, 20).join(", ");
  if (!first) {
    if (onLine.length > 0)
      throw new Error(
        `${name} is not at column ${column} of ${file.shown}:${line}. It starts at column ${listed(onLine, "column")}.`,
      );
    const elsewhere = inFile.length > 0 ? `It is on line ${listed(inFile, "line")}.` : "";
    throw new Error(
      `${name} is not in the code of ${file.shown}${line === undefined ? "" : `:${line}`}. ${elsewhere}`.trim(),
    );
  }
  if (matches.length === 1) return first;
  const { members } = await findRelation(resolver, first, false);
  if (matches.every((token) => members.has(token))) return first;
  const field = line === undefined ? "line" : "column";
  throw new Error(
    `${name} has more than one binding in ${file.shown}${line === undefined ? "" : `:${line}`}. Give ${field}: one of ${listed(matches, field)}.`,
  );
}

/** `Provider: …; project: …`. */
export function describeAuthority({ workspace, resolver }: Query, paths: Iterable<string>): string {
  const projects = [...new Set([...new Set(paths)].map((path) => workspace.spec.authority(workspace.root, path)))];
  const more = projects.length > 5 ? ` and ${projects.length - 5} more` : "";
  return `Provider: ${resolver.client.name}. Project: ${projects.slice(0, 5).join(", ") || "none"}${more}.`;
}
