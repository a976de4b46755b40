import type { ReviewAnswer, ReviewFinding, ReviewRequest } from "pi-workbench-core/protocol";
import { withScratch } from "pi-workbench-core/scratch";
import { blocks, type Finding } from "../findings/finding.ts";
import { review } from "../pipeline/review.ts";
import { scopeSinceBaseline, whyEmpty } from "../scope/scope.ts";
import { publish } from "../session/publish.ts";
import type { ReviewSession } from "../session/state.ts";
import { chargeSession, startTeam } from "../session/team.ts";
import { PACKAGE_NAME } from "../store/files.ts";
import { chooseEffort } from "../store/preferences.ts";

/** Answers another package's `review` message. Rejects when the request is cancelled or the change cannot be read. */
export function answerReview(session: ReviewSession, request: ReviewRequest): Promise<ReviewAnswer> {
  const { ctx, signal, onProgress } = request;
  return withScratch(PACKAGE_NAME, async (scratch) => {
    const scope = await scopeSinceBaseline(request, scratch);
    const coverage = { files: scope.files.map(({ path }) => path), skipped: scope.skipped };
    if (scope.files.length === 0) return { status: "empty", findings: [], problems: [whyEmpty(scope)], coverage };
    const team = startTeam(session, ctx, { signal, onProgress: ([headline]) => onProgress(String(headline)) });
    try {
      const { effort } = await chooseEffort(undefined);
      const { report, path } = await publish(session, {
        draft: await review(session.pi.events, team, scope, { effort }),
      });
      return {
        status: report.status === "incomplete" ? "incomplete" : "complete",
        findings: report.findings.flatMap(forProtocol),
        problems: report.problems,
        reportPath: path,
        coverage,
      };
    } finally {
      chargeSession(session, ctx, team);
    }
  });
}

function forProtocol(finding: Finding): ReviewFinding[] {
  const { title, severity, file, line, anchor, scenario, evidence, expected, fix, acceptance, verdict } = finding;
  if (verdict === "refuted") return [];
  const blocking = blocks(finding);
  return [{ title, severity, blocking, file, line, anchor, scenario, evidence, expected, fix, acceptance, verdict }];
}
