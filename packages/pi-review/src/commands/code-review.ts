import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { countOf, messageOf } from "pi-workbench-core/host/text";
import { CancelledError } from "pi-workbench-core/ui";
import type { Draft } from "../findings/report.ts";
import { postReview, unposted } from "../output/comment.ts";
import { review } from "../pipeline/review.ts";
import { readInstructions } from "../pipeline/skills.ts";
import { findPullRequest, type PullRequest } from "../scope/github.ts";
import type { ReviewScope } from "../scope/scope.ts";
import { publish } from "../session/publish.ts";
import type { ReviewSession } from "../session/state.ts";
import { chooseEffort } from "../store/preferences.ts";
import { parseReviewArguments } from "./arguments.ts";
import { handOver } from "./hand-over.ts";
import {
  type CommandRun,
  findScope,
  refuseWhilePlanning,
  runCommand,
  say,
  showProgress,
  showReport,
  withAgents,
} from "./run.ts";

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
    const found = await withAgents(run, title, (team) =>
      review(session.pi.events, team, scope, { effort, mustVerify: fix }),
    );
    const published = await publish(session, { draft: fix ? await fixConfirmed(run, found) : found, share });
    await showReport(run, published);
    if (!destination) return;
    if ("missing" in destination) return say(run, unposted(published.report, destination.missing));
    const posting = await showProgress(run, "Posting the review", ({ signal }) =>
      postReview(published.report, destination.pull, signal),
    );
    await say(run, posting);
  });
}

/** Looks for the pull request before any reviewer is paid. With none, a terminal asks whether to go on. */
async function findDestination(
  run: CommandRun,
  { root, pull }: ReviewScope,
): Promise<{ pull: PullRequest } | { missing: string }> {
  if (pull) return { pull };
  const { session, ctx } = run;
  try {
    const found = await showProgress(run, "Finding the pull request", ({ signal }) =>
      findPullRequest(root, undefined, signal),
    );
    return { pull: found };
  } catch (error) {
    if (error instanceof CancelledError || session.command?.cancel.signal.aborted) throw error;
    const missing = messageOf(error);
    const problem = "--comment found no pull request to post to";
    if (ctx.mode !== "tui") {
      await say(run, { level: "warning", text: `${problem}, so the comments will be printed. ${missing}` });
    } else if (!(await ctx.ui.confirm(problem, `${missing}\n\nReview anyway, and print the comments?`))) {
      throw new CancelledError("The user chose not to go on.");
    }
    return { missing };
  }
}

async function fixConfirmed(run: CommandRun, draft: Draft): Promise<Draft> {
  const findings = draft.findings.filter(({ verdict, preExisting }) => verdict === "confirmed" && !preExisting);
  const instructions = await readInstructions("code-review", "fixer");
  if (findings.length > 0) return handOver(run, draft, { findings, instructions });
  await say(run, { text: "--fix has nothing to do: no finding in the changed lines was confirmed." });
  return draft;
}
