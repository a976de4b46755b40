import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { recordUsage } from "pi-workbench-core/agents";
import { GitError } from "pi-workbench-core/git";
import { messageOf, type Output, setExitStatus, showOutput } from "pi-workbench-core/host";
import { withScratch } from "pi-workbench-core/scratch";
import { Team } from "../agents/team.ts";
import { reportForModel, reportText } from "../output/text.ts";
import type { Published } from "../report/publish.ts";
import { EXIT_UNFINISHED, exitStatus } from "../report/report.ts";
import { type Scope, scopeOfTarget, whyEmpty } from "../scope/scope.ts";
import { isPlanning, OUTPUT_TYPE, type ReviewSession } from "../session.ts";
import { withProgress } from "./progress.ts";

/** One run of a command. */
export interface Run {
  session: ReviewSession;
  ctx: ExtensionContext;
  scratch: string;
}

/** Runs one command at a time, once the agent is idle, and turns whatever it throws into a message and an exit status. */
export async function runCommand(
  session: ReviewSession,
  ctx: ExtensionCommandContext,
  { name, input }: { name: string; input: string },
  work: (run: Run) => Promise<void>,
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
    await withScratch(OUTPUT_TYPE, (scratch) => work({ session, ctx, scratch }));
  } catch (error) {
    if (session.closed.aborted) return;
    const cancelled =
      cancel.signal.aborted ||
      (error instanceof GitError ? error.failure === "cancelled" : (error as Error).name === "AbortError");
    await say(
      { session, ctx },
      cancelled ? { level: "warning", text: `${name} was cancelled.` } : { level: "error", text: messageOf(error) },
    );
    setExitStatus(ctx, EXIT_UNFINISHED);
  } finally {
    session.command = undefined;
  }
}

export function say({ session, ctx }: Pick<Run, "session" | "ctx">, output: Omit<Output, "type">): Promise<void> {
  return showOutput(session.pi, ctx, { type: OUTPUT_TYPE, ...output });
}

export async function refuseWhilePlanning({ session }: Run, what: string): Promise<void> {
  if (await isPlanning(session.pi))
    throw new Error(`${what} changes files, and plan mode is on. Leave it with /plan first.`);
}

/** The change to work on, or undefined once the user has been told that there is none. */
export async function findScope(
  run: Run,
  target: string | undefined,
  writer: string | undefined,
): Promise<Scope | undefined> {
  const { session, ctx, scratch } = run;
  const scope = await withProgress(session, ctx, "Reading the change", ({ signal }) =>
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
export function withAgents<T>({ session, ctx }: Run, title: string, work: (team: Team) => Promise<T>): Promise<T> {
  return withProgress(session, ctx, title, async (progress) => {
    const team = new Team(session, ctx, progress);
    try {
      return await work(team);
    } finally {
      if (!session.closed.aborted) recordUsage(session.pi, ctx, team.usage);
    }
  });
}

export async function showReport(run: Run, published: Published): Promise<void> {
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
