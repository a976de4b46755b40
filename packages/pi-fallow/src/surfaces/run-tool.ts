import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { resolveUserPath } from "pi-workbench-core/host";
import { buildRequest } from "../commands/request.ts";
import { detailsOf, type ReportDetails } from "../render/data.ts";
import { Locator, type SearchRead } from "../render/locator.ts";
import { type Paging, parsePaging } from "../render/paging.ts";
import { renderPage, renderRaw, renderSummary } from "../render/text.ts";
import { type LoadedReport, loadReport } from "../reports/store.ts";
import { analyse } from "../runner/analyse.ts";
import type { Invocation } from "../session.ts";
import { type ToolInput, writes } from "../tool.ts";
import { recordFixedFiles } from "./fixed-files.ts";

export async function runTool(
  invocation: Invocation,
  input: ToolInput,
  signal?: AbortSignal,
): Promise<AgentToolResult<ReportDetails & { searchReads: SearchRead[] }>> {
  const { report, json, paging } = await obtain(invocation, input, signal);
  const { command, detail = "findings" } = input;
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
  input: ToolInput,
  signal?: AbortSignal,
): Promise<LoadedReport & { paging?: Paging }> {
  const { command, args = [], timeoutSecs } = input;
  const { cwd } = invocation.ctx;
  if (command !== "page") {
    return analyse(invocation.session.runner, await buildRequest({ command, args }, cwd), { signal, timeoutSecs });
  }
  const { file, paging } = parsePaging(args, cwd);
  return { ...(await loadReport({ path: resolveUserPath(cwd, file) }, cwd)), paging };
}
