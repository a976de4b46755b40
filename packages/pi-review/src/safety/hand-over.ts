import { messageOf } from "pi-workbench-core/host/text";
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
import { type AgentRun, runOwnAgent } from "./agent-run.ts";
import { Journal } from "./journal.ts";
import { outcomeOf } from "./outcomes.ts";
import { settle } from "./settle.ts";

export interface Assignment {
  /** Those of the draft's findings that the agent is to act on. */
  findings: Finding[];
  task: string;
}

interface Net {
  journal: Journal;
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
    await account.record(input, await workingCode(ctx.cwd, net.journal.checkpoint.snapshot));
    return "Recorded. The report is completed and shown once your edits have been checked, so stop here.";
  };
  const { usage, failure } = await journalled(session, net.journal, () =>
    editWithReport(run, prompt.join("\n\n"), takeReport),
  );
  const problems = [...draft.problems, ...(failure ? [`The agent did not finish its edits: ${failure}`] : [])];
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
  const inPlay = new Set([...handed, ...account.added].map(({ id }) => id));
  const findings = [...draft.findings, ...account.added].map((finding) =>
    inPlay.has(finding.id) ? { ...finding, ...outcomeOf(finding, account.claims.get(finding.id), edits) } : finding,
  );
  return { ...draft, findings, problems, edits, cost };
}

async function spreadNet(run: Run, root: string): Promise<Net> {
  await refuseWhilePlanning(run, "This step");
  // The check is picked now, so that a script which the agent adds cannot take its place.
  return withProgress(run.session, run.ctx, "Taking a snapshot", async ({ signal }) => ({
    command: await detectVerification(run.ctx.cwd),
    journal: await Journal.open(root, signal),
  }));
}

async function checkEdits({ session, ctx }: Run, { journal, command }: Net): Promise<Edits> {
  const onPatch = (patch: string): Promise<void> => journal.notePatch(patch);
  const edits = await withProgress(session, ctx, "Checking the edits", (progress) =>
    journalled(session, journal, () => settle(journal.checkpoint, { command, onPatch, ...progress })),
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
): Promise<AgentRun> {
  const { pi } = session;
  const wasActive = pi.getActiveTools().includes("review_report");
  offerTools(session, ctx, ["review_report"]);
  const inWriting = `If review_report is not among your tools, end your last answer with its arguments instead, in a \`\`\`review_report block of JSON that fits ${JSON.stringify(reportParameters)}`;
  session.takeReport = takeReport;
  try {
    return await runOwnAgent(session, ctx, session.undeclared.has("review_report") ? `${prompt} ${inWriting}` : prompt);
  } finally {
    session.takeReport = undefined;
    // A cached declaration costs less than taking it back would.
    if (!wasActive && !session.closed.aborted && !reusesPrefix(ctx.model)) deactivate(pi, ["review_report"]);
  }
}
