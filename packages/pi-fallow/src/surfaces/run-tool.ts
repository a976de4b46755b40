import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { resolveUserPath } from "pi-workbench-core/host";
import { buildRequest } from "../commands/request.ts";
import { detailsOf, type ReportDetails } from "../render/data.ts";
import { Locator } from "../render/locator.ts";
import { parseSelection, type Selection } from "../render/selection.ts";
import { renderPage, renderRaw, renderSummary } from "../render/text.ts";
import { type LoadedReport, loadReport } from "../reports/store.ts";
import { analyse } from "../runner/analyse.ts";
import type { Session } from "../session.ts";
import type { ToolInput } from "../tool.ts";

export async function runTool(
  session: Session,
  input: ToolInput,
  cwd: string,
  signal?: AbortSignal,
): Promise<AgentToolResult<ReportDetails>> {
  const { report, json, selection } = await obtain(session, input, cwd, signal);
  const { command, detail = "findings" } = input;
  const locator = new Locator(report.run, cwd);
  const renderers = {
    summary: () => renderSummary(report),
    findings: () => renderPage(report, locator, selection),
    raw: () => renderRaw(report, json.join(""), selection?.offset),
  };
  // What a fix changed is listed whatever the detail.
  const text = await renderers[command === "fix-apply" && detail === "summary" ? "findings" : detail]();
  await locator.announce(session.pi.events);
  if (command !== "page" && report.run.failures.length > 0) throw new Error(text);
  return { content: [{ type: "text", text }], details: detailsOf(report) };
}

async function obtain(
  session: Session,
  input: ToolInput,
  cwd: string,
  signal?: AbortSignal,
): Promise<LoadedReport & { selection?: Selection }> {
  const { command, args = [], timeoutSecs } = input;
  if (command !== "page")
    return analyse(session.runner, await buildRequest({ command, args }, cwd), { signal, timeoutSecs });
  const { file, selection } = parseSelection(args, cwd);
  return { ...(await loadReport({ path: resolveUserPath(cwd, file) }, cwd)), selection };
}
