import { existsSync } from "node:fs";
import { messageOf } from "pi-workbench-core/host/text";
import type { QueryContext } from "../bindings/query.ts";
import { textOnDisk } from "../files/layout.ts";
import { type Checked, type LanguageClient, serverText } from "../lsp/client.ts";
import { MAX_PARSE_BYTES, TOO_LARGE } from "../syntax/limits.ts";
import { type Area, areasOf, graphOf } from "./area.ts";
import type { Findings } from "./findings.ts";
import type { ImportGraph } from "./importers.ts";
import { currentErrors, newErrors } from "./new-errors.ts";
import { checkByCommand } from "./project-check.ts";

type Texts = ReadonlyMap<string, string>;

export interface CheckContext extends QueryContext {
  /** Ends the check between two requests. To cancel a request instead could cost the server a restart. */
  isAbandoned?(): boolean;
}

/** What some files held before a change, and what they would hold. Without `after`, the change is on disk. */
export interface TextChange {
  before: Texts;
  after?: Texts;
}

/** Checks some files, which the server sees as in `texts`. */
type Step = (client: LanguageClient, paths: string[]) => Promise<{ result: Checked; texts: Texts }>;

const MAX_IMPORTERS = 1000;
const FIRST_BATCH = 8;
const QUICK_MS = 250;

/** Finds the errors that a change adds: in its files, and then in those that import them. */
export async function checkChange(change: TextChange, findings: Findings, context: CheckContext): Promise<void> {
  const checkArea = async (area: Area): Promise<void> => {
    const old = pick(change.before, area.paths);
    const now = change.after ? pick(change.after, area.paths) : textsOnDisk(area.paths);
    if (await checkByCommand(area, { before: old, after: change.after && now }, findings, context)) return;
    await checkWithImporters(area, await exposedVersions(area, old, now), findings, context, async (client, paths) => {
      const after = change.after ? pick(change.after, area.paths) : textsOnDisk(area.paths);
      const before = new Map([...textsOnDisk(paths), ...old]);
      const comparison = { before, after, paths, changesCode: true, isWritten: !change.after };
      return { result: await newErrors(client, comparison, context), texts: new Map([...before, ...after]) };
    });
  };
  await Promise.all((await areasOf(change.before.keys(), findings, context)).map(checkArea));
}

/** Finds every error of some files, and of their importers if asked. A file that is gone still has importers. */
export async function checkFiles(
  paths: readonly string[],
  { withImporters }: { withImporters: boolean },
  findings: Findings,
  context: CheckContext,
): Promise<void> {
  const step: Step = async (client, batch) => {
    const texts = textsOnDisk(batch);
    return { result: await currentErrors(client, texts, context), texts };
  };
  for (const area of await areasOf(paths, findings, context)) {
    if (await checkByCommand(area, { only: withImporters ? undefined : area.paths }, findings, context)) continue;
    if (withImporters) await checkWithImporters(area, textsOnDisk(area.paths), findings, context, step);
    else await inBatches(area, area.paths, findings, context, step);
  }
}

/** Both texts together of each file whose change its importers could notice. */
async function exposedVersions({ imports }: Area, before: Texts, after: Texts): Promise<Texts> {
  const versions = new Map<string, string>();
  for (const [path, old] of before) {
    const now = after.get(path) ?? "";
    const surfaceOf = old && now.length <= MAX_PARSE_BYTES ? imports?.surfaceOf : undefined;
    if (!surfaceOf || (await surfaceOf(old)) !== (await surfaceOf(now))) versions.set(path, `${old}\n${now}`);
  }
  return versions;
}

/** Checks the area's files, and then the importers of those in `versions`. */
async function checkWithImporters(
  area: Area,
  versions: Texts,
  findings: Findings,
  context: CheckContext,
  step: Step,
): Promise<void> {
  let importers: string[] | undefined;
  await inBatches(area, area.paths, findings, context, async (client, paths) => {
    const graph: ImportGraph | undefined = importers ? undefined : await graphOf(area);
    importers ??= graph?.importersOf(versions).filter((path) => !area.paths.includes(path));
    return step(client, paths);
  });
  findings.skip(
    importers?.slice(MAX_IMPORTERS) ?? [],
    `only ${MAX_IMPORTERS} importers are; run the project's own check`,
  );
  await inBatches(area, importers?.slice(0, MAX_IMPORTERS) ?? [], findings, context, step);
}

/** Each batch is a job of its own, so that other calls get their turn with a slow server. */
async function inBatches(
  { workspace, project }: Area,
  paths: readonly string[],
  findings: Findings,
  context: CheckContext,
  step: Step,
): Promise<void> {
  const left = [...paths];
  for (let size = FIRST_BATCH; left.length > 0 && !context.isAbandoned?.(); ) {
    const batch = left.splice(0, size);
    const tooLarge = batch.filter((path) => (textOnDisk(path)?.length ?? 0) > MAX_PARSE_BYTES);
    const checkable = batch.filter((path) => !tooLarge.includes(path) && existsSync(path));
    findings.skip(tooLarge, `it ${TOO_LARGE}`);
    const started = performance.now();
    try {
      await workspace.run(project.files, context, async (client) => {
        const { result, texts } = await step(client, checkable);
        findings.add(client.name, checkable, result, (path) => texts.get(path) ?? "");
      });
    } catch (error) {
      context.signal?.throwIfAborted();
      findings.skip([...checkable, ...left.splice(0)], messageOf(error));
    }
    if (performance.now() - started < QUICK_MS) size *= 4;
  }
}

function pick(texts: Texts, paths: readonly string[]): Texts {
  return new Map(paths.map((path) => [path, serverText(texts.get(path) ?? "")]));
}

function textsOnDisk(paths: readonly string[]): Texts {
  return new Map(paths.map((path) => [path, serverText(textOnDisk(path) ?? "")]));
}
