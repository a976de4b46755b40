import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, type Output, setExitStatus, showOutput } from "pi-workbench-core/host";
import { withScratch } from "pi-workbench-core/scratch";
import { CancelledError, type Progress, withProgress } from "pi-workbench-core/ui";
import type { Agents } from "../agents/agents.ts";
import { EXIT_UNFINISHED, exitStatus, isUnverified, type Published } from "../findings/report.ts";
import { briefLines } from "../output/brief.ts";
import { reportForModel, reportText } from "../output/text.ts";
import { type ReviewScope, type ScopeOptions, scopeOfTarget, whyEmpty } from "../scope/scope.ts";
import { type Audience, isPlanning, type ReviewSession } from "../session/state.ts";
import { withTeam } from "../session/team.ts";
import { PACKAGE_NAME } from "../store/files.ts";
import { loadSettings } from "../store/settings.ts";

/** One run of a command. */
export interface CommandRun extends Audience {
  scratch: string;
  /** Aborted when the command is cancelled, or the session ends. */
  signal: AbortSignal;
}

// Pi's editor and footer, with the space around them.
const ROWS_OF_PI = 6;
const MARGINS = 2;

/** Answers `--cancel` and `--help`, and otherwise runs the command once the agent is idle. */
export async function runCommand(
  session: ReviewSession,
  ctx: ExtensionCommandContext,
  { name, input, help }: { name: string; input: string; help: string },
  work: (run: CommandRun) => Promise<void>,
): Promise<void> {
  if (/^(?:[^"']*\s)?(?:--help|-h)(?:\s|$)/.test(input.trim())) return say({ session, ctx }, { text: help });
  // An RPC client has no Esc, and Pi tells a command nothing of its `abort`.
  if (input.trim() === "--cancel") {
    return session.command
      ? session.command.cancel.abort()
      : say({ session, ctx }, { text: "There is nothing to cancel." });
  }
  return runAlone(session, ctx, name, async (run) => {
    if (!ctx.isIdle()) ctx.ui.notify(`${name} will start when the agent has finished.`);
    await ctx.waitForIdle();
    for (const warning of loadSettings(ctx).warnings) await run.warn(warning);
    await work(run);
  });
}

/** Runs one command at a time, and turns whatever it throws into a message and an exit status. */
export async function runAlone(
  session: ReviewSession,
  ctx: ExtensionContext,
  name: string,
  work: (run: CommandRun) => Promise<void>,
): Promise<void> {
  const running = session.command;
  if (running) {
    const text = `${running.name} is still running. Wait for it, or send ${running.name} --cancel.`;
    return say({ session, ctx }, { level: "error", text });
  }
  const cancel = new AbortController();
  const signal = AbortSignal.any([cancel.signal, session.closed]);
  const warn = (text: string): Promise<void> => say({ session, ctx }, { level: "warning", text });
  session.command = { name, cancel };
  try {
    await withScratch(PACKAGE_NAME, (scratch) => work({ session, ctx, scratch, signal, warn }));
  } catch (error) {
    if (session.closed.aborted) return;
    if (cancel.signal.aborted || error instanceof CancelledError) await warn(`${name} was cancelled.`);
    else await say({ session, ctx }, { level: "error", text: messageOf(error) });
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

/** The change to work on, or undefined once the user has been told that there is none. `writer` names what will edit it. */
export async function findScope(
  run: CommandRun,
  {
    targets,
    writer,
    ...options
  }: { targets: string[]; writer?: string } & Pick<ScopeOptions, "isStaged" | "isExcluded">,
): Promise<ReviewScope | undefined> {
  const { ctx, scratch } = run;
  const scope = await showProgress(run, "Reading the change", ({ signal }) =>
    scopeOfTarget(targets, { ...options, cwd: ctx.cwd, scratch, signal }),
  );
  if (scope.warning) await say(run, { level: "warning", text: scope.warning });
  if (scope.files.length === 0) {
    await say(run, { text: whyEmpty(scope), data: { status: "empty", skipped: scope.skipped } });
    return undefined;
  }
  if (writer && scope.directory !== scope.root) {
    const wayOut = options.isStaged
      ? "Stage the rest, or leave out --staged"
      : "Check that out with no uncommitted work, or name only its base";
    throw new Error(`${writer} edits the working tree, which is not at the end of ${scope.description}. ${wayOut}.`);
  }
  requireModel(run);
  return scope;
}

export function requireModel({ ctx }: CommandRun): void {
  // With no model configured, Pi gives a placeholder.
  if (!ctx.model || ctx.model.provider === "unknown") {
    throw new Error("No model is selected. Log in with /login, then choose one with /model or --model.");
  }
}

/** Runs agents with their progress on show. Esc cancels the rest of the command too. */
export function withAgents<T>(run: CommandRun, title: string, work: (team: Agents) => Promise<T>): Promise<T> {
  const { session, ctx } = run;
  return showProgress(run, title, async (progress) => {
    const result = await withTeam(session, ctx, progress, work);
    if (progress.signal.aborted) session.command?.cancel.abort();
    return result;
  });
}

export async function showReport(run: CommandRun, published: Published): Promise<void> {
  const { ctx } = run;
  const status = exitStatus(published.report);
  const { rows = 0, columns = 80 } = process.stdout;
  const room = { rows: rows - ROWS_OF_PI, columns: columns - MARGINS };
  await say(run, {
    level: status === 0 && !isUnverified(published.report) ? "info" : "warning",
    text: reportText(published, ctx.cwd),
    brief: ctx.mode === "tui" ? briefLines(published, ctx.cwd, room) : undefined,
    forModel: reportForModel(published, ctx.cwd),
    data: published,
  });
  setExitStatus(ctx, status);
}
