import { join } from "node:path";
import { messageOf } from "pi-workbench-core/host/text";
import { detectVerification, type VerificationCommand } from "pi-workbench-core/verify";
import { withProgress } from "../commands/progress.ts";
import { type Run, refuseWhilePlanning } from "../commands/run.ts";
import { findingText } from "../output/text.ts";
import { anchored } from "../report/publish.ts";
import type { Draft, Finding } from "../report/report.ts";
import { locateAll, workingCode } from "../scope/code.ts";
import { activate } from "../tools/register.ts";
import type { ReportInput } from "../tools/schemas.ts";
import { type AgentRun, runOwnAgent } from "./agent-run.ts";
import { type Checkpoint, takeCheckpoint } from "./checkpoint.ts";
import { type Claimed, outcomeOf } from "./outcomes.ts";
import { settle } from "./settle.ts";

export interface Assignment {
  /** Those of the draft's findings that the agent is to act on. */
  findings: Finding[];
  task: string;
}

/** What the agent said through `review_report`. */
interface Account {
  claims: Map<string, Claimed>;
  /** Findings of its own. */
  added: Finding[];
}

/** Lets the session's agent edit under the safety net, and returns the draft with what came of it. */
export async function handOver(run: Run, draft: Draft, assignment: Assignment): Promise<Draft> {
  const { session, ctx, scratch } = run;
  let net: { checkpoint: Checkpoint; command: VerificationCommand | undefined };
  try {
    await refuseWhilePlanning(run, "This step");
    // Both come first: the agent must not choose the check that judges it.
    net = await withProgress(session, ctx, "Taking a snapshot", async ({ signal }) => ({
      command: await detectVerification(ctx.cwd),
      checkpoint: await takeCheckpoint(draft.root, join(scratch, "checkpoint"), signal),
    }));
  } catch (error) {
    return { ...draft, problems: [...draft.problems, `Nothing was edited: ${messageOf(error)}`] };
  }
  const { checkpoint, command } = net;

  const account: Account = { claims: new Map(), added: [] };
  const handed = await anchored(session, draft.root, assignment.findings);
  const prompt = [
    assignment.task,
    ...handed.map((finding) => findingText(finding, draft.root, ctx.cwd)),
    closingWords(draft, handed, command),
  ];
  const { usage, failure } = await editWithReport(run, prompt.join("\n\n"), (input) =>
    record(account, input, { run, draft, handed, checkpoint }),
  );
  session.closed.throwIfAborted();
  const edits = await withProgress(session, ctx, "Checking the edits", (progress) =>
    settle(checkpoint, { command, ...progress }),
  );

  const inPlay = new Set([...handed, ...account.added].map(({ id }) => id));
  const findings = [...draft.findings, ...account.added].map((finding) =>
    inPlay.has(finding.id) ? { ...finding, ...outcomeOf(finding, account.claims.get(finding.id), edits) } : finding,
  );
  const problems = [
    ...draft.problems,
    ...(failure ? [`The agent did not finish its edits: ${failure}`] : []),
    ...(edits.result === "interrupted" ? ["The check of the edits was cancelled"] : []),
  ];
  const cost = {
    ...draft.cost,
    tokens: draft.cost.tokens + usage.totalTokens,
    dollars: draft.cost.dollars + usage.cost.total,
  };
  return { ...draft, findings, problems, edits, cost };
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
  activate(pi, ["review_report"]);
  session.takeReport = takeReport;
  try {
    return await runOwnAgent(session, ctx, prompt);
  } finally {
    session.takeReport = undefined;
    if (!wasActive && !session.closed.aborted)
      pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "review_report"));
  }
}

async function record(
  account: Account,
  { outcomes = [], findings }: ReportInput,
  { run, draft, handed, checkpoint }: { run: Run; draft: Draft; handed: Finding[]; checkpoint: Checkpoint },
): Promise<string> {
  const ids = handed.map(({ id }) => id);
  const unknown = outcomes.find(({ id }) => !ids.includes(id.toUpperCase()));
  if (unknown) throw new Error(`You were handed no finding ${unknown.id}. The ids are: ${ids.join(", ") || "none"}.`);
  const sameAs = (reported: { title: string }): Finding | undefined =>
    [...handed, ...account.added].find(({ title }) => title === reported.title);
  const located = await locateAll(
    await workingCode(run.ctx.cwd, checkpoint.snapshot),
    findings.filter((finding) => !sameAs(finding)),
  );

  for (const finding of findings) {
    const known = sameAs(finding);
    if (known) account.claims.set(known.id, { outcome: finding.outcome });
  }
  for (const { id, outcome, note } of outcomes) account.claims.set(id.toUpperCase(), { outcome, note });
  for (const finding of located) {
    const id = `F${draft.findings.length + account.added.length + 1}`;
    account.added.push({ ...finding, id, blocking: finding.blocking && draft.level !== "simplify" });
    account.claims.set(id, { outcome: finding.outcome });
  }
  return "Recorded. The report is completed and shown once your edits have been checked, so stop here.";
}
