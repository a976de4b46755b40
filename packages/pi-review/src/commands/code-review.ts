import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { countOf, messageOf } from "pi-workbench-core/host/text";
import { findPullRequest, type PullRequest } from "../github.ts";
import { postReview, unposted } from "../output/comment.ts";
import { review } from "../pipeline/review.ts";
import { chooseEffort } from "../preferences.ts";
import { publish } from "../report/publish.ts";
import type { Draft } from "../report/report.ts";
import { handOver } from "../safety/hand-over.ts";
import type { Scope } from "../scope/scope.ts";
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
    const destination = comment ? await findDestination(run, scope) : undefined;

    const title = `Reviewing ${countOf(scope.files.length, "file")} at ${effort} effort`;
    const found = await withAgents(run, title, (team) => review(session.pi, team, scope, { effort, mustVerify: fix }));
    const published = await publish(session, { draft: fix ? await fixConfirmed(run, found) : found, share });
    await showReport(run, published);
    if (!destination) return;
    if ("missing" in destination) return say(run, unposted(published.report, destination.missing));
    const posting = await withProgress(session, ctx, "Posting the review", ({ signal }) =>
      postReview(published.report, destination.pull, signal),
    );
    await say(run, posting);
  });
}

/** Looks for the pull request before any reviewer is paid. With none, a terminal asks whether to go on. */
async function findDestination(run: Run, { root, pull }: Scope): Promise<{ pull: PullRequest } | { missing: string }> {
  if (pull) return { pull };
  const { session, ctx } = run;
  try {
    const found = await withProgress(session, ctx, "Finding the pull request", ({ signal }) =>
      findPullRequest(root, undefined, signal),
    );
    return { pull: found };
  } catch (error) {
    if ((error as Error).name === "AbortError") throw error;
    const missing = messageOf(error);
    const problem = "--comment found no pull request to post to";
    if (ctx.mode !== "tui") {
      await say(run, { level: "warning", text: `${problem}, so the comments will be printed. ${missing}` });
    } else if (!(await ctx.ui.confirm(problem, `${missing}\n\nReview anyway, and print the comments?`))) {
      throw new DOMException("The user chose not to go on.", "AbortError");
    }
    return { missing };
  }
}

async function fixConfirmed(run: Run, draft: Draft): Promise<Draft> {
  const findings = draft.findings.filter(({ verdict, preExisting }) => verdict === "confirmed" && !preExisting);
  if (findings.length > 0)
    return handOver(run, draft, { findings, task: await readInstructions("code-review", "fixer") });
  await say(run, { text: "--fix has nothing to do: no finding in the changed lines was confirmed." });
  return draft;
}
