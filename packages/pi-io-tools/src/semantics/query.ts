import { countOf } from "pi-workbench-core/host";
import type { Call } from "../call.ts";
import { type FoundFile, findFile, readSnapshot } from "../files/locate.ts";
import { type FileSetOptions, listFiles } from "../search/file-set.ts";
import { MAX_PARSE_BYTES, TOO_LARGE } from "../syntax/languages.ts";
import { type Provider, providerFor } from "./lsp/providers.ts";
import { findRelation } from "./relation.ts";
import { Resolver } from "./resolver.ts";
import { type Project, projectRoot } from "./servers.ts";
import type { Survey, Token } from "./sources.ts";
import { isText } from "./tokens/token.ts";
import type { Workspace } from "./workspace.ts";

export interface Query extends Survey {
  workspace: Workspace;
  resolver: Resolver;
}

interface Cursor {
  line?: number | undefined;
  column?: number | undefined;
}

export function assertName(name: string): void {
  if (/^#?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name)) return;
  throw new Error(`${JSON.stringify(name)} is not an identifier. Give the bare name, such as run for Task.run.`);
}

/** A source file that a cursor can be put in. */
export function findSourceFile(cwd: string, path: string): { file: FoundFile; provider: Provider } {
  const file = findFile(cwd, path);
  const provider = providerFor(file.real);
  if (!provider)
    throw new Error(`${file.shown} is not JavaScript, TypeScript or Python, so its bindings are unknown; use grep.`);
  if (file.stats.size > MAX_PARSE_BYTES) throw new Error(`${file.shown} ${TOO_LARGE}; use grep.`);
  readSnapshot(file);
  return { file, provider };
}

export async function openProject(call: Call, options: FileSetOptions, file?: FoundFile): Promise<Project> {
  const root = projectRoot(call.cwd, file?.real);
  const { files: chosen, unlisted } = await listFiles(root, options, call.signal);
  const usual =
    options.cached === false || options.others === false ? (await listFiles(root, {}, call.signal)).files : [];
  return {
    root,
    unlisted,
    chosen: new Set(chosen),
    files: [...new Set([...chosen, ...usual, ...(file ? [file.real] : [])])].sort(),
  };
}

/** Runs `work` with every token of `name` found and shown to the server. */
export async function withQuery<T>(
  call: Call,
  { root, files }: Project,
  provider: Provider,
  name: string,
  work: (query: Query) => Promise<T>,
): Promise<T> {
  const workspace = (await call.servers()).workspace(provider, root);
  return workspace.run(files, call, async (client) => {
    call.progress(`Finding every ${name}…`);
    const survey = await workspace.sources.survey(files, provider, name, call.cwd, call.signal, workspace.stamps);
    call.progress(`Resolving ${name} in ${countOf(survey.sources.length, "file")}…`);
    const projectFiles = files.filter((path) => providerFor(path) === provider);
    const resolver = new Resolver(client, name, survey.sources, projectFiles, call.signal);
    const result = await work({ ...survey, workspace, resolver });
    for (const path of resolver.visited) workspace.watch(path);
    return result;
  });
}

/** The token that a cursor means. Without a line, the file must hold only one binding of the name. */
export async function tokenAt({ resolver }: Query, file: FoundFile, { line, column }: Cursor): Promise<Token> {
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
export function describeAuthority({ workspace: { provider, root } }: Query, paths: Iterable<string>): string {
  const projects = [...new Set([...new Set(paths)].map((path) => provider.authority(root, path)))];
  return `Provider: ${provider.name}. Project: ${projects.slice(0, 5).join(", ") || "none"}${projects.length > 5 ? ` and ${projects.length - 5} more` : ""}.`;
}
