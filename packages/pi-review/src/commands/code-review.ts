import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { countOf } from "pi-workbench-core/host/text";
import { postReview } from "../output/comment.ts";
import { review } from "../pipeline/review.ts";
import { chooseEffort } from "../preferences.ts";
import { publish } from "../report/publish.ts";
import type { Draft } from "../report/report.ts";
import { handOver } from "../safety/hand-over.ts";
import type { ReviewSession } from "../session.ts";
import { readInstructions } from "../skills.ts";
import { parseReviewArguments } from "./arguments.ts";
import { withProgress } from "./progress.ts";
import { findScope, type Run, refuseWhilePlanning, runCommand, say, showReport, withAgents } from "./run.ts";

export function codeReview(session: ReviewSession, ctx: ExtensionCommandContext, input: string): Promise<void> {
  return runCommand(session, ctx, { name: "/code-review", input }, async (run) => {
    const { fix, comment, share, target, effort: typedEffort } = parseReviewArguments(input);
    if (fix) await refuseWhilePlanning(run, "--fix");
    const { effort, warning } = await chooseEffort(typedEffort);
    if (warning) await say(run, { level: "warning", text: warning });
    const scope = await findScope(run, target, fix ? "--fix" : undefined);
    if (!scope) return;

    const title = `Reviewing ${countOf(scope.files.length, "file")} at ${effort} effort`;
    const found = await withAgents(run, title, (team) => review(session.pi, team, scope, { effort, mustVerify: fix }));
    const published = await publish(session, { draft: fix ? await fixConfirmed(run, found) : found, share });
    await showReport(run, published);
    if (!comment) return;
    const posting = await withProgress(session, ctx, "Posting the review", ({ signal }) =>
      postReview(published.report, { pull: scope.pull, signal }),
    );
    await say(run, posting);
  });
}

async function fixConfirmed(run: Run, draft: Draft): Promise<Draft> {
  const findings = draft.findings.filter(({ verdict, preExisting }) => verdict === "confirmed" && !preExisting);
  if (findings.length > 0)
    return handOver(run, draft, { findings, task: await readInstructions("code-review", "fixer") });
  await say(run, { text: "--fix has nothing to do: no finding in the changed lines was confirmed." });
  return draft;
}
