import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { messageOf } from "pi-workbench-core/host/text";
import type { Project } from "../../bindings/project.ts";
import type { QueryContext } from "../../bindings/query.ts";
import { Findings } from "../../diagnostics/findings.ts";
import { errorsWith } from "../../diagnostics/new-errors.ts";
import { withoutOldErrors } from "../../diagnostics/old-errors.ts";
import { type InCopy, withProjectCopy } from "../../diagnostics/project-copy.ts";
import { type Layout, layoutAfter, type PathMove, pathAfter, reversed } from "../../files/layout.ts";
import { languageOf } from "../../languages/index.ts";
import { type Checked, serverText } from "../../lsp/client.ts";
import type { ServerSpec } from "../../lsp/spec.ts";

interface Rehearsal {
  project: Project;
  moves: readonly PathMove[];
  before: Layout;
  /** The files that are changed or made, by their new paths. */
  texts: ReadonlyMap<string, string>;
  /** The files that the move could break, by their old paths. */
  atRisk: readonly string[];
}

/** Makes the move in a copy of the project, and finds the errors that it adds. They are given under the new paths. */
export async function rehearse(rehearsal: Rehearsal, context: QueryContext): Promise<Findings> {
  const { project, moves, atRisk } = rehearsal;
  const findings = new Findings();
  const byServer = new Map<ServerSpec, string[]>();
  for (const path of new Set(atRisk.map((old) => pathAfter(moves, old)))) {
    const server = (await languageOf(path)?.bindings?.())?.server;
    if (server) byServer.set(server, [...(byServer.get(server) ?? []), path]);
  }
  for (const [server, paths] of byServer) {
    context.progress("Rehearsing the move in a copy of the project…");
    const isRead = (path: string): boolean => server.isSource(path) || server.configuration.test(basename(path));
    try {
      await withProjectCopy(project, isRead, (inCopy) => compare(rehearsal, server, paths, inCopy, findings, context));
    } catch (error) {
      context.signal?.throwIfAborted();
      findings.skip(paths, messageOf(error));
    }
  }
  return findings;
}

async function compare(
  { project, moves, before, texts }: Rehearsal,
  server: ServerSpec,
  paths: readonly string[],
  inCopy: InCopy,
  findings: Findings,
  context: QueryContext,
): Promise<void> {
  const after = layoutAfter(before, moves, texts);
  const oldPath = (path: string): string => pathAfter(reversed(moves), path);
  const workspace = (await context.servers()).workspace(server, inCopy(project.root), project.root);
  (await languageOf(paths[0] ?? "")?.moving?.())?.prepareCopy?.(project.root, workspace.root);
  let checker = server.projectCheck?.name ?? "";
  const byServer = (layout: Layout, wanted: readonly string[]): Promise<Checked> =>
    workspace
      .run(layout.files.map(inCopy), context, (client) => {
        checker = client.name;
        const shown = new Map(wanted.map((path) => [inCopy(path), serverText(layout.textOf(path))]));
        return errorsWith(client, shown, [...shown.keys()], context);
      })
      // Each side gets a fresh server: some take their time to notice that a file has come or gone.
      .finally(() => workspace.stop());
  /** Errors come back under the paths that their files have after the move. */
  const errorsIn = async (
    layout: Layout,
    wanted: readonly string[],
    pending: readonly PathMove[],
  ): Promise<Checked> => {
    const found = await (server.projectCheck
      ? workspace.checkProject(layout.files.map(inCopy), context)
      : byServer(layout, wanted));
    if (found.status === "unchecked") return found;
    const original = (text: string): string => text.replaceAll(workspace.root, () => project.root);
    const errors = found.errors.map((error) => ({
      ...error,
      path: pathAfter(pending, original(error.path)),
      message: original(error.message),
    }));
    return { status: "checked", errors };
  };

  arrange(inCopy, moves, texts);
  let result = await errorsIn(after, paths, []);
  if (result.status === "checked" && result.errors.length > 0) {
    const now = { errors: result.errors, textOf: after.textOf };
    const originals = [...texts.keys()].map(oldPath).filter((path) => before.kindOf(path));
    for (const path of texts.keys()) rmSync(inCopy(path));
    arrange(inCopy, reversed(moves), new Map(originals.map((path) => [path, before.textOf(path)])));
    result = await errorsIn(before, [...new Set(now.errors.map(({ path }) => oldPath(path)))], moves);
    const textOf = (path: string): string => before.textOf(oldPath(path));
    if (result.status === "checked") result.errors = withoutOldErrors(now, { errors: result.errors, textOf }, true);
  }
  findings.add(checker, paths, result, after.textOf);
}

function arrange(inCopy: InCopy, moves: readonly PathMove[], texts: ReadonlyMap<string, string>): void {
  for (const { from, to } of moves.filter((move) => existsSync(inCopy(move.from)))) {
    mkdirSync(dirname(inCopy(to)), { recursive: true });
    renameSync(inCopy(from), inCopy(to));
  }
  for (const [path, text] of texts) {
    // It may be a link to the real file.
    rmSync(inCopy(path), { force: true });
    mkdirSync(dirname(inCopy(path)), { recursive: true });
    writeFileSync(inCopy(path), text);
  }
}
