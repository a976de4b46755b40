import { messageOf } from "pi-workbench-core/host/text";
import type { TurnResult } from "pi-workbench-core/host/turn";
import type { Progress } from "pi-workbench-core/ui";
import { checksFor, nameChecks, runChecks } from "pi-workbench-core/verify";
import { type Draft, type Edits, endsFailing } from "../findings/report.ts";
import type { ReportInput } from "../findings/schemas.ts";
import { AgentReport } from "../safety/agent-report.ts";
import { pathsOf } from "../safety/checkpoint.ts";
import { SafetyJournal } from "../safety/journal.ts";
import { settle } from "../safety/settle.ts";
import { EditTracker } from "../safety/tracker.ts";
import { watchCalls } from "../safety/watch-calls.ts";
import { workingCode } from "../scope/code.ts";
import { anchored } from "../session/publish.ts";
import type { ReviewSession } from "../session/state.ts";
import type { StartedChecks } from "./checks.ts";
import { type EditTask, runEditTurn } from "./edit-turn.ts";
import { type CommandRun, refuseWhilePlanning, showProgress } from "./run.ts";

interface SafetyNet {
  journal: SafetyJournal;
  tracker: EditTracker;
  keepsUnverified: boolean;
}

/** Lets the session's agent edit under the safety net, and returns the draft with what came of it. */
export async function handOver(run: CommandRun, draft: Draft, task: EditTask, started: StartedChecks): Promise<Draft> {
  const { session, ctx } = run;
  let net: SafetyNet;
  try {
    net = await startSafetyNet(run, draft.root, started);
  } catch (error) {
    return withProblem(draft, `Nothing was edited: ${messageOf(error)}`);
  }

  const { journal, tracker }: SafetyNet = net;
  const command = nameChecks(started.checks);
  const findings = await anchored(session, draft.root, task.findings);
  const report = new AgentReport(draft, findings);
  const takeReport = async (input: ReportInput): Promise<void> =>
    report.record(input, await workingCode(ctx.cwd, tracker.baseline.snapshot));
  const edit = (): Promise<TurnResult> => runEditTurn(run, { ...task, findings, draft, command, takeReport });
  const turn = await journalled(session, journal, () => watchCalls(session.pi, tracker, edit));

  const tokens = draft.cost.tokens + turn.usage.totalTokens;
  const dollars = draft.cost.dollars + turn.usage.cost.total;
  let edited = { ...draft, cost: { ...draft.cost, tokens, dollars } };
  if (turn.status === "interrupted") {
    edited = withProblem(edited, `The agent did not finish its edits: ${turn.reason}`);
  } else if (findings.length === 0 && !report.isGiven) {
    // With nothing handed to it, the agent is the only finder, and its silence is no "nothing found".
    edited = withProblem(edited, "The agent never gave a valid review_report, so what it examined is not known");
  }
  for (const failure of report.failures) edited = withProblem(edited, `The agent reported a failure: ${failure}`);

  try {
    return withEdits(edited, await checkEdits(run, net, started), report);
  } catch (error) {
    session.closed.throwIfAborted();
    const advice = "The safety net failed, so files may hold either version. /reload shows the way back.";
    return withProblem(edited, `${advice} ${messageOf(error)}`);
  }
}

function withProblem(draft: Draft, problem: string): Draft {
  return { ...draft, problems: [...draft.problems, problem] };
}

function withEdits(draft: Draft, edits: Edits, report: AgentReport): Draft {
  const settled = { ...draft, edits, findings: report.findingsAfter(edits) };
  if (edits.result === "interrupted") return withProblem(settled, "The check of the edits was cancelled");
  const isLeftBroken = endsFailing(edits) && edits.irreversible?.length;
  return isLeftBroken ? withProblem(settled, "The check has not passed, and some edits could not be undone") : settled;
}

async function startSafetyNet(run: CommandRun, root: string, started: StartedChecks): Promise<SafetyNet> {
  await refuseWhilePlanning(run, "This step");
  const choice = await started.beforeEdits();
  if (choice === "stop") throw new Error("the check already fails, and you chose to stop");
  return showProgress(run, "Taking a snapshot", async ({ signal }) => {
    const { journal, checkpoint } = await SafetyJournal.open(run.session.journalDirectory, root, signal);
    const tracker = new EditTracker(checkpoint, (baseline, edited) => journal.noteBaseline(baseline, edited));
    return { journal, tracker, keepsUnverified: choice === "keep-unverified" };
  });
}

async function checkEdits(run: CommandRun, net: SafetyNet, started: StartedChecks): Promise<Edits> {
  const { journal, tracker, keepsUnverified } = net;
  const onPatch = (patch: string): Promise<void> => journal.notePatch(patch);
  const check = async (progress: Progress): Promise<Edits> => {
    const work = await tracker.finish();
    const stuck = work.irreversible.map(({ path }) => path);
    // The agent may have edited files of another kind than the change has.
    const checks = checksFor(started.checks, [...started.paths, ...pathsOf(work.edits), ...stuck]);
    const display = nameChecks(checks);
    const command = display ? { display, run: (signal?: AbortSignal) => runChecks(checks, { signal }) } : undefined;
    const edits = await settle(work, { command, keepsUnverified, onPatch, ...progress });
    const uncovered = [...edits.kept, ...stuck].filter((path) => checks.uncovered.includes(path));
    return command && uncovered.length > 0 ? { ...edits, uncovered } : edits;
  };
  const edits = await showProgress(run, "Checking the edits", (progress) =>
    journalled(run.session, journal, () => check(progress)),
  );
  await journal.close();
  return edits;
}

/** Runs a step that changes files. If it fails or the session ends, the checkpoint is left to the next session. */
function journalled<T>(session: ReviewSession, journal: SafetyJournal, step: () => Promise<T>): Promise<T> {
  const attempt = async (): Promise<T> => {
    try {
      const value = await step();
      session.closed.throwIfAborted();
      return value;
    } catch (error) {
      await journal.abandon();
      throw error;
    }
  };
  const result = attempt();
  session.changingFiles = result.catch(() => {});
  return result;
}
