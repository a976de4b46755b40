import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { lazy } from "pi-workbench-core/entry";
import { resolveUserPath } from "pi-workbench-core/host";
import { argumentsOf } from "../commands/flat-arguments.ts";
import { buildRequest } from "../commands/request.ts";
import { NothingToAnalyse } from "../commands/sources.ts";
import { detailsOf, detailsOfNothing, type ReportDetails } from "../render/data.ts";
import { Locator, type SearchRead } from "../render/locator.ts";
import { type Paging, parsePaging } from "../render/paging.ts";
import { renderPage, renderRaw, renderSummary } from "../render/text.ts";
import { type LoadedReport, loadReport } from "../reports/store.ts";
import { analyse } from "../runner/analyse.ts";
import type { Invocation } from "../session.ts";
import { type ToolInput, writes } from "../tool.ts";

const loadFixes = lazy(() => import("./apply-fixes.ts"));

type Result = AgentToolResult<ReportDetails & { searchReads: SearchRead[] }>;

export function runTool(invocation: Invocation, input: ToolInput, signal?: AbortSignal): Promise<Result> {
  return respond(invocation, input, signal).catch((error) => {
    if (!(error instanceof NothingToAnalyse)) throw error;
    const details = { ...detailsOfNothing(input.command), searchReads: [] };
    return { content: [{ type: "text", text: error.message }], details };
  });
}

async function respond(invocation: Invocation, input: ToolInput, signal?: AbortSignal): Promise<Result> {
  const { report, json, paging } = await obtain(invocation, input, signal);
  const { command, detail = "findings" } = input;
  const locator = new Locator(report.run, invocation.ctx.cwd);
  const renderers = {
    summary: () => renderSummary(report),
    findings: () => renderPage(report, locator, paging),
    raw: () => renderRaw(report, Buffer.concat(json).toString(), paging?.offset),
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
  const { command, timeoutSecs } = input;
  const args = argumentsOf(input);
  const { cwd } = invocation.ctx;
  if (command !== "page") {
    const request = await buildRequest({ command, args }, cwd);
    const limits = { signal, timeoutSecs, events: invocation.session.pi.events };
    if (writes(command)) return (await loadFixes()).applyFixes(invocation, request, limits);
    return analyse(invocation.session.runner, request, limits);
  }
  const { file, paging } = parsePaging(args, cwd);
  return { ...(await loadReport({ path: resolveUserPath(cwd, file) }, cwd)), paging };
}
