import { runTurn, type TurnResult } from "pi-workbench-core/host/turn";
import { reusesPrefix } from "../agents/caching.ts";
import type { Finding } from "../findings/finding.ts";
import type { Draft } from "../findings/report.ts";
import { type ReportInput, reportParameters } from "../findings/schemas.ts";
import { findingText } from "../output/text.ts";
import { offerTools, withdrawTools } from "../session/offer.ts";
import type { CommandRun } from "./run.ts";

export interface EditTask {
  instructions: string;
  /** Those of the draft's findings that the agent is to act on. With none, it looks for its own. */
  findings: Finding[];
}

interface EditTurn extends EditTask {
  draft: Draft;
  /** The check, as a person would type it. */
  command: string | undefined;
  takeReport(input: ReportInput): Promise<void>;
}

const REPORT_IN_ANSWER = `If review_report is not among your tools, end your last answer with its arguments instead, in a \`\`\`review_report block of JSON that fits ${JSON.stringify(reportParameters)}`;

/** Gives the session's own agent the task, with `review_report` at hand. */
export async function runEditTurn({ session, ctx }: CommandRun, turn: EditTurn): Promise<TurnResult> {
  const { pi, closed } = session;
  const wasActive = pi.getActiveTools().includes("review_report");
  offerTools(session, ctx, ["review_report"]);
  const findings = turn.findings.map((finding) => findingText(finding, turn.draft.root, ctx.cwd));
  const prompt = [turn.instructions, ...findings, closingWords(turn)];
  if (session.undeclared.has("review_report")) prompt.push(REPORT_IN_ANSWER);
  session.takeReport = turn.takeReport;
  try {
    return await runTurn(pi, ctx, prompt.join("\n\n"), { signal: session.command?.cancel.signal, closed });
  } finally {
    session.takeReport = undefined;
    // A cached declaration costs less than taking it back would.
    if (!wasActive && !closed.aborted && !reusesPrefix(ctx.model)) withdrawTools(session, ["review_report"]);
  }
}

function closingWords({ draft, findings, command }: EditTurn): string {
  const check = command
    ? `When you stop, \`${command}\` is run for you, and files that break it are restored.`
    : "This project has no verification command, so nothing will check your edits.";
  const contents =
    findings.length > 0
      ? "an empty `findings`, and in `outcomes` each id above as fixed or skipped, with a note for a skip"
      : "each clean-up in `findings`, with the verdict unverified and the outcome fixed or skipped";
  return `${check} Do not commit, stage or stash. When the edits are made, call review_report with level "${draft.level}" and ${contents}.`;
}
