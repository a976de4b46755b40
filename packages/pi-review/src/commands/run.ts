import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, type Output, setExitStatus, showOutput } from "pi-workbench-core/host";
import { withScratch } from "pi-workbench-core/scratch";
import { CancelledError, type Progress, withProgress } from "pi-workbench-core/ui";
import type { Agents } from "../agents/agents.ts";
import { EXIT_UNFINISHED, exitStatus, type Published } from "../findings/report.ts";
import { reportForModel, reportText } from "../output/text.ts";
import { type ReviewScope, scopeOfTarget, whyEmpty } from "../scope/scope.ts";
import { isPlanning, type ReviewSession } from "../session/state.ts";
import { chargeSession, startTeam } from "../session/team.ts";
import { PACKAGE_NAME } from "../store/files.ts";

/** One run of a command. */
export interface CommandRun {
  session: ReviewSession;
  ctx: ExtensionContext;
  scratch: string;
}

/** Runs one command at a time, once the agent is idle, and turns whatever it throws into a message and an exit status. */
export async function runCommand(
  session: ReviewSession,
  ctx: ExtensionCommandContext,
  { name, input }: { name: string; input: string },
  work: (run: CommandRun) => Promise<void>,
): Promise<void> {
  const running = session.command;
  // An RPC client has no Esc, and Pi tells a command nothing of its `abort`.
  if (input.trim() === "--cancel") {
    return running ? running.cancel.abort() : say({ session, ctx }, { text: "There is nothing to cancel." });
  }
  if (running) {
    const text = `${running.name} is still running. Wait for it, or send ${running.name} --cancel.`;
    return say({ session, ctx }, { level: "error", text });
  }
  const cancel = new AbortController();
  session.command = { name, cancel };
  try {
    if (!ctx.isIdle()) ctx.ui.notify(`${name} will start when the agent has finished.`);
    await ctx.waitForIdle();
    await withScratch(PACKAGE_NAME, (scratch) => work({ session, ctx, scratch }));
  } catch (error) {
    if (session.closed.aborted) return;
    const cancelled = cancel.signal.aborted || error instanceof CancelledError;
    await say(
      { session, ctx },
      cancelled ? { level: "warning", text: `${name} was cancelled.` } : { level: "error", text: messageOf(error) },
    );
    setExitStatus(ctx, EXIT_UNFINISHED);
  } finally {
    session.command = undefined;
  }
}

export function say(
  { session, ctx }: Pick<CommandRun, "session" | "ctx">,
  output: Omit<Output, "type">,
): Promise<void> {
  return showOutput(session.pi, ctx, { type: PACKAGE_NAME, ...output });
}

/** Runs `work` with its progress on show. Esc, `--cancel` and the end of the session stop it. */
export function showProgress<T>(
  { session, ctx }: CommandRun,
  title: string,
  work: (progress: Progress) => Promise<T>,
): Promise<T> {
  const view = { title, key: PACKAGE_NAME, closed: session.closed, signal: session.command?.cancel.signal };
  return withProgress(ctx, view, work);
}

export async function refuseWhilePlanning({ session }: CommandRun, what: string): Promise<void> {
  if (!(await isPlanning(session.pi))) return;
  throw new Error(`${what} changes files, and plan mode is on. Leave it with /plan first.`);
}

/** The change to work on, or undefined once the user has been told that there is none. */
export async function findScope(
  run: CommandRun,
  target: string | undefined,
  writer: string | undefined,
): Promise<ReviewScope | undefined> {
  const { ctx, scratch } = run;
  const scope = await showProgress(run, "Reading the change", ({ signal }) =>
    scopeOfTarget(target, { cwd: ctx.cwd, scratch, signal }),
  );
  if (scope.warning) await say(run, { level: "warning", text: scope.warning });
  if (scope.files.length === 0) {
    await say(run, { text: whyEmpty(scope), data: { status: "empty", skipped: scope.skipped } });
    return undefined;
  }
  if (writer && scope.directory !== scope.root) {
    throw new Error(
      `${writer} edits the working tree, which is not at the end of ${scope.description}. Check that out with no uncommitted work, or name only its base.`,
    );
  }
  // With no model configured, Pi gives a placeholder.
  if (!ctx.model || ctx.model.provider === "unknown") {
    throw new Error("No model is selected. Log in with /login, then choose one with /model or --model.");
  }
  return scope;
}

/** Runs agents with their progress on show, and adds their cost to the session's. */
export function withAgents<T>(run: CommandRun, title: string, work: (team: Agents) => Promise<T>): Promise<T> {
  return showProgress(run, title, async (progress) => {
    const team = startTeam(run.session, run.ctx, progress);
    try {
      return await work(team);
    } finally {
      chargeSession(run.session, run.ctx, team);
    }
  });
}

export async function showReport(run: CommandRun, published: Published): Promise<void> {
  const { ctx } = run;
  const status = exitStatus(published.report);
  await say(run, {
    level: status === 0 ? "info" : "warning",
    text: reportText(published, ctx.cwd),
    forModel: reportForModel(published, ctx.cwd),
    data: published,
  });
  setExitStatus(ctx, status);
}
