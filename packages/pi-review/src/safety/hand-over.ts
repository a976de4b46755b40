import { messageOf } from "pi-workbench-core/host/text";
import { runTurn, type TurnResult } from "pi-workbench-core/host/turn";
import { detectVerification, type VerificationCommand } from "pi-workbench-core/verify";
import { reusesPrefix } from "../agents/caching.ts";
import { withProgress } from "../commands/progress.ts";
import { type Run, refuseWhilePlanning } from "../commands/run.ts";
import { findingText } from "../output/text.ts";
import { anchored } from "../report/publish.ts";
import type { Draft, Edits, Finding } from "../report/report.ts";
import { workingCode } from "../scope/code.ts";
import type { ReviewSession } from "../session.ts";
import { offerTools } from "../tools/offer.ts";
import { deactivate } from "../tools/register.ts";
import { type ReportInput, reportParameters } from "../tools/schemas.ts";
import { Account } from "./account.ts";
import { Journal } from "./journal.ts";
import { endsFailing, outcomeOf } from "./outcomes.ts";
import { settle } from "./settle.ts";
import { EditTracker } from "./tracker.ts";
import { watchCalls } from "./watch-calls.ts";

export interface Assignment {
  /** Those of the draft's findings that the agent is to act on. */
  findings: Finding[];
  task: string;
}

interface Net {
  journal: Journal;
  tracker: EditTracker;
  command: VerificationCommand | undefined;
}

/** Lets the session's agent edit under the safety net, and returns the draft with what came of it. */
export async function handOver(run: Run, draft: Draft, assignment: Assignment): Promise<Draft> {
  const { session, ctx } = run;
  const handed = await anchored(session, draft.root, assignment.findings);
  const net = await spreadNet(run, draft.root).catch(messageOf);
  if (typeof net === "string") return { ...draft, problems: [...draft.problems, `Nothing was edited: ${net}`] };

  const account = new Account(draft, handed);
  const prompt = [
    assignment.task,
    ...handed.map((finding) => findingText(finding, draft.root, ctx.cwd)),
    closingWords(draft, handed, net.command),
  ];
  const takeReport = async (input: ReportInput): Promise<string> => {
    await account.record(input, await workingCode(ctx.cwd, net.tracker.baseline.snapshot));
    return "Recorded. The report is completed and shown once your edits have been checked, so stop here.";
  };
  const turn = await journalled(session, net.journal, () =>
    watchCalls(session.pi, net.tracker, () => editWithReport(run, prompt.join("\n\n"), takeReport)),
  );
  const { usage } = turn;
  const problems = [...draft.problems];
  if (turn.status === "interrupted") problems.push(`The agent did not finish its edits: ${turn.reason}`);
  // With nothing handed to it, the agent is the only finder, and its silence is no "nothing found".
  else if (handed.length === 0 && !account.isGiven)
    problems.push("The agent never gave a valid review_report, so what it examined is not known");
  const cost = {
    ...draft.cost,
    tokens: draft.cost.tokens + usage.totalTokens,
    dollars: draft.cost.dollars + usage.cost.total,
  };

  const edits = await checkEdits(run, net).catch(messageOf);
  session.closed.throwIfAborted();
  if (typeof edits === "string") {
    problems.push(`The safety net failed, so files may hold either version. /reload shows the way back. ${edits}`);
    return { ...draft, problems, cost };
  }
  if (edits.result === "interrupted") problems.push("The check of the edits was cancelled");
  if (endsFailing(edits) && edits.irreversible?.length)
    problems.push("The check has not passed, and some edits could not be undone");
  const inPlay = new Set([...handed, ...account.added].map(({ id }) => id));
  const findings = [...draft.findings, ...account.added].map((finding) =>
    inPlay.has(finding.id) ? { ...finding, ...outcomeOf(finding, account.claims.get(finding.id), edits) } : finding,
  );
  return { ...draft, findings, problems, edits, cost };
}

async function spreadNet(run: Run, root: string): Promise<Net> {
  await refuseWhilePlanning(run, "This step");
  // The check is picked now, so that a script which the agent adds cannot take its place.
  return withProgress(run.session, run.ctx, "Taking a snapshot", async ({ signal }) => {
    const command = await detectVerification(run.ctx.cwd);
    const { journal, checkpoint } = await Journal.open(root, signal);
    const tracker = new EditTracker(checkpoint, (baseline, edited) => journal.noteBaseline(baseline, edited));
    return { command, journal, tracker };
  });
}

async function checkEdits({ session, ctx }: Run, { journal, tracker, command }: Net): Promise<Edits> {
  const onPatch = (patch: string): Promise<void> => journal.notePatch(patch);
  const edits = await withProgress(session, ctx, "Checking the edits", (progress) =>
    journalled(session, journal, async () => settle(await tracker.finish(), { command, onPatch, ...progress })),
  );
  await journal.close();
  return edits;
}

/** Runs a step that changes files. If it fails or the session ends, the checkpoint is left to the next session. */
function journalled<T>(session: ReviewSession, journal: Journal, step: () => Promise<T>): Promise<T> {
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

function closingWords({ level }: Draft, handed: Finding[], command: VerificationCommand | undefined): string {
  const check = command
    ? `When you stop, \`${command.display}\` is run for you, and files that break it are restored.`
    : "This project has no verification command, so nothing will check your edits.";
  const contents =
    handed.length > 0
      ? "an empty `findings`, and in `outcomes` each id above as fixed or skipped, with a note for a skip"
      : "each clean-up in `findings`, with the verdict unverified and the outcome fixed or skipped";
  return `${check} Do not commit, stage or stash. When the edits are made, call review_report with level "${level}" and ${contents}.`;
}

async function editWithReport(
  { session, ctx }: Run,
  prompt: string,
  takeReport: (input: ReportInput) => Promise<string>,
): Promise<TurnResult> {
  const { pi } = session;
  const wasActive = pi.getActiveTools().includes("review_report");
  offerTools(session, ctx, ["review_report"]);
  const inWriting = `If review_report is not among your tools, end your last answer with its arguments instead, in a \`\`\`review_report block of JSON that fits ${JSON.stringify(reportParameters)}`;
  session.takeReport = takeReport;
  try {
    return await runTurn(pi, ctx, session.undeclared.has("review_report") ? `${prompt} ${inWriting}` : prompt, {
      signal: session.command?.cancel.signal,
      closed: session.closed,
    });
  } finally {
    session.takeReport = undefined;
    // A cached declaration costs less than taking it back would.
    if (!wasActive && !session.closed.aborted && !reusesPrefix(ctx.model)) deactivate(pi, ["review_report"]);
  }
}
