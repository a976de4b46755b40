import type {
  Messages,
  OpenFindingsAnswer,
  ReviewAnswer,
  ReviewFinding,
  ReviewRequest,
} from "pi-workbench-core/protocol";
import { withScratch } from "pi-workbench-core/scratch";
import type { Line } from "pi-workbench-core/ui";
import { blocks, type Finding, standing } from "../findings/finding.ts";
import { failureOf } from "../findings/proof.ts";
import type { ReviewReport } from "../findings/report.ts";
import { groupOf, pastCeilingSentence, present } from "../output/summary.ts";
import { scopeSinceBaseline, whyEmpty } from "../scope/scope.ts";
import { proverFor } from "../session/prover.ts";
import { publish } from "../session/publish.ts";
import { reviewRemembering } from "../session/remembered-review.ts";
import type { ReviewSession } from "../session/state.ts";
import { withTeam } from "../session/team.ts";
import { PACKAGE_NAME } from "../store/files.ts";
import { chooseEffort } from "../store/preferences.ts";
import { openMemory } from "./actions.ts";
import { browse } from "./browse.ts";
import { runAlone, say } from "./run.ts";

/** Answers another package's `review` message. Rejects when the request is cancelled or the change cannot be read. */
export function answerReview(session: ReviewSession, request: ReviewRequest): Promise<ReviewAnswer> {
  const { ctx, signal, objection } = request;
  const onProgress = (lines: readonly Line[]): void => {
    const [headline = "", ...details] = lines.map((line) => (typeof line === "string" ? line : line.text));
    request.onProgress(headline, details);
  };
  const warn = (text: string): Promise<void> => say({ session, ctx }, { level: "warning", text });
  return withScratch(PACKAGE_NAME, async (scratch) => {
    const scope = await scopeSinceBaseline(request, scratch);
    const coverage = { files: scope.files.map(({ path }) => path), skipped: scope.skipped };
    if (scope.files.length === 0) return { status: "empty", findings: [], problems: [whyEmpty(scope)], coverage };
    const { effort } = await chooseEffort(undefined);
    const prover = request.prove ? await proverFor({ session, ctx, warn }, scope) : undefined;
    const { record } = await reviewRemembering(
      {
        session,
        ctx,
        scratch,
        signal,
        warn,
        withAgents: (work) => withTeam(session, ctx, { signal, onProgress }, work),
      },
      scope,
      { effort, prover, objection, isFull: request.full },
    );
    signal.throwIfAborted();
    const { report, path } = await publish(session, { draft: record.report });
    for (const sentence of present([pastCeilingSentence(report)])) await warn(sentence);
    return {
      status: report.status === "incomplete" ? "incomplete" : "complete",
      ...openAndDismissed(report),
      resolved: report.findings.filter(({ history }) => history === "resolved").length,
      problems: report.problems,
      reportPath: path,
      coverage,
    };
  });
}

/** Answers another package's `openFindings` message. */
export async function answerOpenFindings(
  session: ReviewSession,
  { ctx }: Messages["openFindings"]["request"],
): Promise<OpenFindingsAnswer> {
  const memory = await openMemory(ctx);
  const record = memory.lastReview();
  if (!record) throw new Error("This branch has no review.");
  const opened = { memory, record };
  let next: OpenFindingsAnswer["next"] = "closed";
  if (ctx.mode === "tui") {
    await runAlone(session, ctx, "/findings", async (run) => {
      next = await browse(run, opened, { offersAnotherPass: true });
    });
  }
  return { next, ...openAndDismissed(memory.reportOf(opened.record)) };
}

function openAndDismissed(report: ReviewReport): Pick<OpenFindingsAnswer, "findings" | "dismissed"> {
  const open = standing(report).filter(({ outcome }) => outcome !== "fixed");
  const dismissed = report.findings.filter((finding) => groupOf(finding) === "Dismissed");
  return { findings: open.map(forProtocol), dismissed: dismissed.length };
}

function forProtocol(finding: Finding): ReviewFinding {
  const { id, title, severity, file, line, anchor, scenario, evidence, expected, fix, acceptance, proof } = finding;
  const claim = { id, title, severity, file, line, anchor, scenario, evidence, expected, fix, acceptance };
  return {
    ...claim,
    blocking: blocks(finding),
    verdict: finding.verdict as ReviewFinding["verdict"],
    proof: proof && {
      status: proof.status,
      reason: proof.reason,
      command: proof.test?.command,
      output: failureOf(proof),
    },
  };
}
