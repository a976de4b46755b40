import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { resolveUserPath } from "pi-workbench-core/host";
import { detailsOf, type ReportDetails } from "../render/data.ts";
import { Locator, type SearchRead } from "../render/locator.ts";
import { type Paging, parsePaging } from "../render/paging.ts";
import { renderPage, renderRaw, renderSummary } from "../render/text.ts";
import { type LoadedReport, loadReport } from "../reports/store.ts";
import type { Invocation } from "../session.ts";
import { writes } from "../tool.ts";
import { recordFixedFiles } from "./fixed-files.ts";
import { analyseWithSiblings, type ModelCall } from "./sibling-calls.ts";

export async function runTool(
  invocation: Invocation,
  call: ModelCall,
  signal?: AbortSignal,
): Promise<AgentToolResult<ReportDetails & { searchReads: SearchRead[] }>> {
  const { report, json, paging } = await obtain(invocation, call, signal);
  const { command, detail = "findings" } = call.input;
  if (writes(command)) recordFixedFiles(invocation, report);
  const locator = new Locator(report.run, invocation.ctx.cwd);
  const renderers = {
    summary: () => renderSummary(report),
    findings: () => renderPage(report, locator, paging),
    raw: () => renderRaw(report, json, paging?.offset),
  };
  // What a fix changed is listed whatever the detail.
  const text = await renderers[writes(command) && detail === "summary" ? "findings" : detail]();
  await locator.announce(invocation.session.pi.events);
  if (command !== "page" && report.run.failures.length > 0) throw new Error(text);
  return { content: [{ type: "text", text }], details: { ...detailsOf(report), searchReads: locator.searchReads } };
}

async function obtain(
  invocation: Invocation,
  call: ModelCall,
  signal?: AbortSignal,
): Promise<LoadedReport & { paging?: Paging }> {
  const { command, args = [] } = call.input;
  if (command !== "page") return analyseWithSiblings(invocation, call, signal);
  const { cwd } = invocation.ctx;
  const { file, paging } = parsePaging(args, cwd);
  return { ...(await loadReport({ path: resolveUserPath(cwd, file) }, cwd)), paging };
}
