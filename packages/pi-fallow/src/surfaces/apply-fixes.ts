import { countOf, messageOf } from "pi-workbench-core/host";
import { choose } from "pi-workbench-core/ui";
import { readText } from "../changes/change.ts";
import { fileOf, type Rehearsed, rehearse } from "../changes/rehearse.ts";
import { remember } from "../changes/undo.ts";
import { buildRequest, type CheckedCall, describeCall } from "../commands/request.ts";
import { warningsOf } from "../render/warnings.ts";
import { isDone } from "../reports/fixes.ts";
import { type JsonObject, objects } from "../reports/json.ts";
import type { Entry, Report } from "../reports/model.ts";
import { readReport, withGaps } from "../reports/read.ts";
import { type LoadedReport, saveDocument } from "../reports/store.ts";
import { analyse, type CallLimits, probe } from "../runner/analyse.ts";
import { type Invocation, withLoader } from "../session.ts";
import { recordFixedFiles } from "./fixed-files.ts";
import { confirmAndWrite } from "./write.ts";

const CAN_UNDO = "/fallow undo takes these fixes back.";

/** Lets Fallow write, with no question. Its preview says which files to keep a copy of. */
export async function applyFixes(
  invocation: Invocation,
  request: CheckedCall,
  limits: CallLimits,
): Promise<LoadedReport> {
  const { session, ctx } = invocation;
  const { root, args } = request;
  // The fixes do not depend on this: where it fails, they are made and cannot be undone.
  const before = await probe(session.runner, { command: "fix-preview", args }, ctx.cwd, limits)
    .then(({ records }) => new Map(records.filter(isOffered).map((fix) => [fileOf(fix), readText(root, fileOf(fix))])))
    .catch(() => new Map<string, string>());
  const { report, json } = await analyse(session.runner, request, limits);
  const written = report.writtenFiles ?? [];
  recordFixedFiles(invocation, root, written);
  if (written.length === 0) return { report, json };
  const note = keepForUndo(request, before, written);
  return { report: { ...report, answer: [...report.answer, note] }, json };
}

function keepForUndo(request: CheckedCall, before: Map<string, string>, written: string[]): string {
  const { root, cwd } = request;
  try {
    const files = written.map((path) => {
      const text = before.get(path);
      if (text === undefined) throw new Error(`no copy of ${path} was kept`);
      return { path, before: text, after: readText(root, path) };
    });
    remember(cwd, { title: describeCall(request), root, files, notes: [] });
    return CAN_UNDO;
  } catch (error) {
    return `/fallow undo cannot take these fixes back: ${messageOf(error)}.`;
  }
}

function isOffered({ raw }: Entry): boolean {
  return isDone(raw);
}

/** In a terminal: shows the diff, asks, and writes exactly that. Undefined when the user declines. */
export async function applyFixesIfAgreed(invocation: Invocation, request: CheckedCall): Promise<Report | undefined> {
  const { session, ctx } = invocation;
  const asked = await buildRequest({ command: "fix-preview", args: request.args }, ctx.cwd);
  const previewed = await withLoader(invocation, "Running Fallow: fix-preview", (signal) =>
    analyse(session.runner, asked, { signal }),
  );
  const preview = previewed.report;
  const wanted = preview.records.filter(isOffered);
  if (wanted.length === 0) return preview;
  const rehearsed = await withLoader(invocation, "Trying the fixes in a copy", (signal) =>
    rehearse(session.runner, { request: asked, preview, wanted }, signal).catch((error): { failure: string } => {
      if (signal.aborted) throw error;
      return { failure: messageOf(error) };
    }),
  );
  if ("failure" in rehearsed) return applyWithoutDiff(invocation, request, wanted, rehearsed.failure);
  const title = `Apply ${countOf(rehearsed.fixes.length, "fix", "fixes")}`;
  const notes = [...warningsOf(preview), ...preview.answer];
  const isWritten = await confirmAndWrite(invocation, { title, root: request.root, files: rehearsed.files, notes });
  return isWritten ? reportOf(previewed, rehearsed) : undefined;
}

async function applyWithoutDiff(
  invocation: Invocation,
  request: CheckedCall,
  wanted: Entry[],
  failure: string,
): Promise<Report | undefined> {
  const agree = `Apply ${countOf(wanted.length, "fix", "fixes")}`;
  const warning = { text: `No diff can be shown. ${failure}`, colour: "warning" } as const;
  const lines = [warning, ...wanted.map((fix) => `${fileOf(fix)}: ${fix.subject}`)];
  if ((await choose(invocation.ctx, { title: agree, lines, choices: ["Cancel", agree] })) !== agree) return undefined;
  return (await withLoader(invocation, "Applying the fixes", (signal) => applyFixes(invocation, request, { signal })))
    .report;
}

/** The preview's document, with each fix marked as Fallow marks one that it has made. */
async function reportOf({ report: preview, json }: LoadedReport, { fixes }: Rehearsed): Promise<Report> {
  const previewed: JsonObject = JSON.parse(Buffer.concat(json).toString());
  const made = preview.records.map((record) => fixes.includes(record));
  const marked = objects(previewed.fixes).map((fix, index) => ({ ...fix, applied: made[index] }));
  const document = { ...previewed, dry_run: false, fixes: marked, total_fixed: fixes.length };
  const run = { ...preview.run, command: "fix-apply", gaps: preview.degradations } as const;
  const report = withGaps(readReport(document, run), run.gaps);
  return {
    ...report,
    ...(await saveDocument([Buffer.from(JSON.stringify(document))], run)),
    answer: [...report.answer, CAN_UNDO],
  };
}
