import { type Output, showOutput } from "pi-workbench-core/host";
import { dataOf } from "../render/data.ts";
import { Locator } from "../render/locator.ts";
import { overviewLines } from "../render/overview.ts";
import type { Paging } from "../render/paging.ts";
import { summaryLines, whereSaved } from "../render/summary.ts";
import { renderAll, renderPage } from "../render/text.ts";
import { joinParts } from "../reports/json.ts";
import type { Report } from "../reports/model.ts";
import type { Invocation } from "../session.ts";

// The model did not ask for this report, so it gets a short page and the call for the rest.
const ENTRIES_FOR_MODEL = 20;

export async function say({ session, ctx }: Invocation, output: Omit<Output, "type">): Promise<void> {
  if (!session.ending.aborted) await showOutput(session.pi, ctx, { type: "fallow", ...output });
}

interface Presentation {
  paging?: Paging;
  /** `summary` suits a report that the navigator is about to show. */
  extent: "all" | "page" | "summary";
  /** The run in the history. */
  runId?: string;
}

/** Writes a report to the transcript, and a bounded part of it to the model's context. */
export async function presentReport(invocation: Invocation, report: Report, presentation: Presentation): Promise<void> {
  const { session, ctx } = invocation;
  const { extent, runId, paging = { offset: 0 } } = presentation;
  const locator = new Locator(report.run, ctx.cwd);
  const page = await renderPage(report, locator, { ...paging, limit: ENTRIES_FOR_MODEL });
  if (session.ending.aborted) return;
  // Before the rest is rendered, since only what the model sees needs to be announced.
  await locator.announce(session.pi.events);
  const render = {
    all: renderAll,
    page: renderPage,
    summary: () => renderPointer(report, runId),
  }[extent];
  const text = await render(report, locator, paging);
  const wantsData = ctx.mode === "json" || ctx.mode === "rpc";
  const data = wantsData ? { ...(await dataOf(report, paging, locator)), runId } : undefined;
  const level = report.run.exitCode !== 0 || report.degradations.length > 0 ? "warning" : "info";
  await say(invocation, { text, level, data, forModel: page });
}

function renderPointer(report: Report, runId?: string): string {
  const reopen = report.path && `Reopen it with /fallow history open ${runId}`;
  return joinParts([...summaryLines(report, true, overviewLines(report)), whereSaved(report), reopen], "\n");
}
