import { rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import type { QueryContext } from "../bindings/query.ts";
import { textOnDisk } from "../files/layout.ts";
import { type Checked, serverText } from "../lsp/client.ts";
import type { Workspace } from "../lsp/workspace.ts";
import type { Area } from "./area.ts";
import type { Findings } from "./findings.ts";
import { withoutOldErrors } from "./old-errors.ts";
import { withProjectCopy } from "./project-copy.ts";

type Texts = ReadonlyMap<string, string>;

/** The texts that stand in for those on disk on each side of a change. With no `before`, every error counts. */
interface Sides {
  before?: Texts;
  after?: Texts | undefined;
  /** The files whose errors are wanted. By default all are. */
  only?: readonly string[] | undefined;
}

/** Runs the command that checks a whole project, where its language has one. Says whether that leaves the server nothing to do. */
export async function checkByCommand(
  area: Area,
  sides: Sides,
  findings: Findings,
  context: QueryContext,
): Promise<boolean> {
  const command = area.bindings.server.projectCheck;
  if (!command) return false;
  const { before, after = new Map(), only } = sides;
  const textWith = (texts: Texts) => (path: string) => serverText(texts.get(path) ?? textOnDisk(path) ?? "");
  context.progress(`Running ${command.name}…`);
  let result = await errorsWith(area, after, context);
  if (before && result.status === "checked" && result.errors.length > 0) {
    const now = { errors: result.errors, textOf: textWith(after) };
    result = await errorsWith(area, before, context);
    if (result.status === "checked")
      result.errors = withoutOldErrors(now, { errors: result.errors, textOf: textWith(before) }, false);
  }
  if (result.status === "unchecked") {
    findings.skip(
      area.paths,
      `the server alone misses most kinds of error, and ${command.name} did not run: ${result.reason}`,
    );
    return false;
  }
  const errors = result.errors.filter(({ path }) => only?.includes(path) ?? area.project.isOwn(path));
  // It stops at the first part of the project that fails, and may not have reached these.
  if (only && errors.length === 0 && result.errors.length > 0) {
    findings.skip(
      area.paths,
      `${command.name} fails in other files, and may have stopped there; call diagnostics on the whole project`,
    );
    return false;
  }
  findings.add(command.name, area.paths, { status: "checked", errors }, textWith(after));
  findings.commands.add(command.name);
  return true;
}

/** A command reads the disk, so any other texts need a copy of the project. */
async function errorsWith(area: Area, texts: Texts, context: QueryContext): Promise<Checked> {
  const { project } = area;
  const workspace: Workspace = area.workspace;
  if (texts.size === 0) return workspace.checkProject(project.files, context);
  const { spec } = workspace;
  const isRead = (path: string): boolean => spec.isSource(path) || spec.configuration.test(basename(path));
  return withProjectCopy(project, isRead, async (inCopy) => {
    for (const [path, text] of texts) {
      // It may be a link to the real file.
      rmSync(inCopy(path), { force: true });
      writeFileSync(inCopy(path), text);
    }
    const copy = (await context.servers()).workspace(spec, inCopy(project.root), project.root);
    const result = await copy.checkProject(project.files.map(inCopy), context);
    if (result.status === "unchecked") return result;
    const errors = result.errors.map((error) => ({
      ...error,
      path: error.path.replace(copy.root, () => project.root),
    }));
    return { status: "checked", errors };
  });
}
