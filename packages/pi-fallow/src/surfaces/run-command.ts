import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { lazy } from "pi-workbench-core/entry";
import { messageOf, resolveUserPath, setExitStatus } from "pi-workbench-core/host";
import { CancelledError } from "pi-workbench-core/ui";
import { discoverBranches } from "../commands/branches.ts";
import { specOf } from "../commands/registry.ts";
import { buildRequest, type CheckedCall, type FallowCall } from "../commands/request.ts";
import { helpText, parseSlash, type SlashCommand } from "../commands/slash.ts";
import { assertHasSources, NothingToAnalyse } from "../commands/sources.ts";
import { detailsOfNothing } from "../render/data.ts";
import { isFiltered, parsePaging } from "../render/paging.ts";
import type { Report } from "../reports/model.ts";
import { loadReport } from "../reports/store.ts";
import { FAILED_RUN } from "../runner/invoke.ts";
import type { Invocation, Session } from "../session.ts";
import { analyseWithLoader, execute } from "./execute.ts";
import { presentReport, say } from "./present.ts";

const loadBrowse = lazy(() => import("./browse.ts"));
const loadHistory = lazy(() => import("./history.ts"));
const loadWrite = lazy(() => import("./write.ts"));
const loadPanel = lazy(() => import("../optional/panel.ts"));
const loadWithoutSources = lazy(() => import("../runner/without-sources.ts"));
const loadAbout = lazy(() => import("./about.ts"));

export async function runCommand(session: Session, input: string, ctx: ExtensionContext): Promise<void> {
  const invocation = { session, ctx };
  if (ctx.mode === "tui") void discoverBranches(session.project, session.ending);
  try {
    await dispatch(invocation, parseSlash(input, process.env.PI_FALLOW_DEFAULT_COMMAND));
  } catch (error) {
    if (session.ending.aborted) return;
    await say(invocation, {
      text: messageOf(error),
      level: error instanceof CancelledError ? "warning" : "error",
      data: { version: 1, kind: "error", message: messageOf(error) },
    });
    setExitStatus(ctx, FAILED_RUN);
  }
}

async function dispatch(invocation: Invocation, command: SlashCommand): Promise<void> {
  const { lastCall } = invocation.session;
  switch (command.kind) {
    case "help":
      return say(invocation, { text: helpText() });
    case "about":
      return (await loadAbout()).showAbout(invocation);
    case "history":
      return (await loadHistory()).runHistory(invocation, command.args);
    case "undo": {
      const { undoLast, skipLast } = await loadWrite();
      await (command.skips ? skipLast : undoLast)(invocation);
      return;
    }
    case "rerun":
      if (!lastCall) throw new Error("There is nothing to rerun in this session yet. Run /fallow first.");
      return runCall(invocation, lastCall);
    case "call":
      return command.call.command === "page" ? showSaved(invocation, command.call) : runCall(invocation, command.call);
  }
}

async function runCall(invocation: Invocation, call: FallowCall): Promise<void> {
  try {
    const request = await requestFor(invocation, call);
    if (request) await runRequest(invocation, request);
  } catch (error) {
    if (!(error instanceof NothingToAnalyse)) throw error;
    await answerWithoutSources(invocation, call, error.message);
  }
}

async function answerWithoutSources(invocation: Invocation, call: FallowCall, text: string): Promise<void> {
  const { ctx, session } = invocation;
  session.lastCall = call;
  if (ctx.mode === "tui") return say(invocation, { text, forModel: text });
  const { statusWithoutSources } = await loadWithoutSources();
  const request = await buildRequest(call, ctx.cwd, { needsSources: false }).catch(() => undefined);
  const exitCode = request ? await statusWithoutSources(session.runner, request, session.ending) : FAILED_RUN;
  // A gate that fails on stylesheets or pages has to show what it found.
  if (request && exitCode !== 0 && exitCode !== FAILED_RUN) return runRequest(invocation, request);
  const empty = { verdict: text, answer: [], warnings: [text], findings: [], records: [] };
  const data = { ...detailsOfNothing(call.command, exitCode), ...empty };
  await say(invocation, { text, level: exitCode === 0 ? "info" : "error", forModel: text, data });
  setExitStatus(ctx, exitCode);
}

/** Undefined when the user backs out. */
async function requestFor(invocation: Invocation, call: FallowCall): Promise<CheckedCall | undefined> {
  const { mode, cwd } = invocation.ctx;
  if (mode !== "tui" || call.command !== "coverage-analyze" || call.args.length > 0) return buildRequest(call, cwd);
  await assertHasSources(cwd);
  return (await loadPanel()).runtimeCoveragePanel(invocation);
}

async function runRequest(invocation: Invocation, request: CheckedCall): Promise<void> {
  const { ctx, session } = invocation;
  const call = { command: request.command, args: request.args };
  session.lastCall = call;
  const { report, id } = await execute(invocation, request);
  if (session.ending.aborted) return;
  const opensNavigator = ctx.mode === "tui" && isBrowsable(report);
  await presentReport(invocation, report, { extent: opensNavigator ? "summary" : "all", runId: id });
  setExitStatus(ctx, report.run.exitCode);
  if (!opensNavigator) return;
  // A similar-code run can take minutes, which is too long to repeat after each look at an action.
  const reload =
    call.command === "similar-code"
      ? undefined
      : async (): Promise<Report> => (await analyseWithLoader(invocation, request)).report;
  await (await loadBrowse()).browse(invocation, report, { reload });
}

async function showSaved(invocation: Invocation, { args }: FallowCall): Promise<void> {
  const { cwd, mode } = invocation.ctx;
  const { file, paging } = parsePaging(args, cwd);
  const { report } = await loadReport({ path: resolveUserPath(cwd, file) }, cwd);
  const isWhole = !isFiltered(paging) && !paging.offset && !paging.limit;
  if (mode !== "tui" || !isWhole) return presentReport(invocation, report, { extent: "all", paging });
  await (await loadBrowse()).browse(invocation, {
    ...report,
    showRecords: report.showRecords || paging.context === true,
    isUnfolded: report.isUnfolded || paging.unfold === true,
  });
}

// A few analyses turn into a question through a flag, as `dead-code --trace` does. Its answer belongs in the transcript.
function isBrowsable({ run, kind }: Report): boolean {
  return specOf(run.command).browse === true && !["trace", "impact", "similar-code-status"].includes(kind);
}
