// What the navigator's keys do to files.
import { resolve } from "node:path";
import { countOf } from "pi-workbench-core/host";
import { openInEditor } from "pi-workbench-core/ui";
import type { Change } from "../changes/change.ts";
import { planOneFix } from "../changes/one-fix.ts";
import { planSuppression, suppressionsFor } from "../changes/suppress.ts";
import { buildRequest } from "../commands/request.ts";
import { followUpTo } from "../navigator/actions.ts";
import type { Act } from "../navigator/exit.ts";
import { Locator } from "../render/locator.ts";
import type { Entry, Report } from "../reports/model.ts";
import { analyse } from "../runner/analyse.ts";
import { type Invocation, withLoader } from "../session.ts";
import { say } from "./present.ts";
import { confirmAndWrite, undoLast } from "./write.ts";

export interface Acted {
  /** Whether a file may have changed, so that the report is out of date. */
  mayHaveWritten: boolean;
  notice?: string;
  /** The findings that should now be gone. */
  settled?: Entry[];
}

const NOTHING: Acted = { mayHaveWritten: false };

export async function act(invocation: Invocation, report: Report, { action, entries }: Act): Promise<Acted> {
  switch (action) {
    case "edit":
      return edit(invocation, report, entries);
    case "suppress":
      return suppress(invocation, report, entries);
    case "fix":
      return fix(invocation, report, entries);
    case "undo": {
      const { length } = await undoLast(invocation);
      return length > 0 ? { mayHaveWritten: true, notice: `Restored ${countOf(length, "file")}.` } : NOTHING;
    }
  }
}

async function edit({ ctx }: Invocation, { run }: Report, [entry]: Entry[]): Promise<Acted> {
  const place = entry?.places[0];
  if (!place) return NOTHING;
  await openInEditor(ctx, resolve(run.root, place.path), place.line);
  return { mayHaveWritten: true };
}

async function suppress(invocation: Invocation, report: Report, entries: Entry[]): Promise<Acted> {
  const reason = await invocation.ctx.ui.input(
    "Why is it fine as it is? This goes into the comment, and may be empty.",
  );
  if (reason === undefined) return NOTHING;
  const settled = entries.filter((entry) => suppressionsFor(entry).length > 0);
  await assertUnchanged(invocation, report, settled);
  return write(invocation, planSuppression(report.run.root, entries, reason), settled);
}

async function fix(invocation: Invocation, report: Report, [finding]: Entry[]): Promise<Acted> {
  if (!finding) return NOTHING;
  const { ctx, session } = invocation;
  await assertUnchanged(invocation, report, [finding]);
  const request = await buildRequest(followUpTo(report.run, { command: "fix-preview", args: [] }, ctx.cwd), ctx.cwd);
  const change = await withLoader(invocation, "Trying the fix in a copy", async (signal) => {
    const { report: preview } = await analyse(session.runner, request, { signal });
    return planOneFix(session.runner, { request, preview }, { finding, findings: report.findings }, signal);
  });
  return write(invocation, change, [finding]);
}

// A line number from before an edit would put the change on other code.
async function assertUnchanged({ ctx }: Invocation, { run }: Report, entries: Entry[]): Promise<void> {
  const locator = new Locator(run, ctx.cwd);
  for (const { path } of entries.flatMap(({ places }) => places)) {
    if (await locator.source(path)) continue;
    throw new Error(`${path} has changed since this analysis, or cannot be read. Run the analysis again.`);
  }
}

async function write(invocation: Invocation, change: Change, settled: Entry[]): Promise<Acted> {
  if (!(await confirmAndWrite(invocation, change))) return NOTHING;
  const { title, files } = change;
  const text = `${title}: changed ${files.map(({ path }) => path).join(", ")}.`;
  await say(invocation, { text: `${text} /fallow undo takes it back.`, forModel: `The user, in /fallow. ${text}` });
  return { mayHaveWritten: true, notice: `Wrote ${countOf(files.length, "file")}; u undoes it.`, settled };
}
