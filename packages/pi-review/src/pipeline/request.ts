import { recordUsage } from "pi-workbench-core/agents";
import type { ReviewAnswer, ReviewFinding, ReviewRequest } from "pi-workbench-core/protocol";
import { withScratch } from "pi-workbench-core/scratch";
import { Team } from "../agents/team.ts";
import { chooseEffort } from "../preferences.ts";
import { publish } from "../report/publish.ts";
import { blocks, type Finding } from "../report/report.ts";
import { scopeSinceBaseline, whyEmpty } from "../scope/scope.ts";
import { OUTPUT_TYPE, type ReviewSession } from "../session.ts";
import { review } from "./review.ts";

/** Answers another package's `review` message. Rejects when the request is cancelled or the change cannot be read. */
export function answerReview(session: ReviewSession, request: ReviewRequest): Promise<ReviewAnswer> {
  const { ctx, signal, onProgress } = request;
  return withScratch(OUTPUT_TYPE, async (scratch) => {
    const scope = await scopeSinceBaseline(request, scratch);
    const coverage = { files: scope.files.map(({ path }) => path), skipped: scope.skipped };
    if (scope.files.length === 0) return { status: "empty", findings: [], problems: [whyEmpty(scope)], coverage };
    const team = new Team(session, ctx, { signal, onProgress: ([headline = ""]) => onProgress(headline) });
    try {
      const { effort } = await chooseEffort(undefined);
      const { report, path } = await publish(session, { draft: await review(session.pi, team, scope, { effort }) });
      return {
        status: report.status === "incomplete" ? "incomplete" : "complete",
        findings: report.findings.flatMap(forProtocol),
        problems: report.problems,
        reportPath: path,
        coverage,
      };
    } finally {
      if (!session.closed.aborted) recordUsage(session.pi, ctx, team.usage);
    }
  });
}

function forProtocol(finding: Finding): ReviewFinding[] {
  const { title, severity, file, line, anchor, scenario, evidence, expected, fix, acceptance, verdict } = finding;
  if (verdict === "refuted") return [];
  const blocking = blocks(finding);
  return [{ title, severity, blocking, file, line, anchor, scenario, evidence, expected, fix, acceptance, verdict }];
}
