import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { countOf, messageOf } from "pi-workbench-core/host";
import { CancelledError } from "pi-workbench-core/ui";
import { standing } from "../findings/finding.ts";
import type { Draft, ReviewReport } from "../findings/report.ts";
import { postReview, unposted } from "../output/comment.ts";
import { rememberEdits } from "../safety/edit-steps.ts";
import { findPullRequest, type PullRequest } from "../scope/github.ts";
import type { ReviewScope } from "../scope/scope.ts";
import { proverFor } from "../session/prover.ts";
import { publish } from "../session/publish.ts";
import type { Wishes } from "../session/recall.ts";
import { reviewRemembering } from "../session/remembered-review.ts";
import { claimSarifFile, writeSarif } from "../session/sarif-file.ts";
import type { ReviewSession } from "../session/state.ts";
import type { Remembered } from "../store/memory.ts";
import { chooseEffort } from "../store/preferences.ts";
import { parseReviewArguments, REVIEW_HELP, type ReviewArguments } from "./arguments.ts";
import { browse } from "./browse.ts";
import { withChecks } from "./checks.ts";
import { fixable, fixFindings } from "./fix.ts";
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

type Destination = { pull: PullRequest } | { missing: string };

/** `draft` may say more than the record does, such as why a fix fell short. */
type Reviewed = { opened: Remembered; draft: Draft };

export function codeReview(session: ReviewSession, ctx: ExtensionCommandContext, input: string): Promise<void> {
  const command = { name: "/code-review", input, help: REVIEW_HELP };
  return runCommand(session, ctx, command, (run) => reviewAsTyped(run, parseReviewArguments(input)));
}

async function reviewAsTyped(run: CommandRun, typed: ReviewArguments): Promise<void> {
  const { fix, share, focus, targets } = typed;
  if (fix) await refuseWhilePlanning(run, "--fix");
  const { effort, warning } = await chooseEffort(typed.effort);
  if (warning) await run.warn(warning);
  const sarifPath = typed.sarif && (await claimSarifFile(run.ctx.cwd, typed.sarif));
  const isExcluded = (path: string): boolean => path === sarifPath;
  const scope = await findScope(run, {
    targets,
    isExcluded,
    isStaged: typed.staged,
    writer: fix ? "--fix" : undefined,
  });
  if (!scope) return writeSarif(sarifPath, { findings: [], problems: [] });

  const destination = typed.comment ? await findDestination(run, scope) : undefined;
  const prover = typed.prove ? await proverFor(run, scope) : undefined;
  const wishes = { effort, prover, focus, mustVerify: fix, isFull: typed.full };
  const { opened, draft } = await (fix ? reviewAndFix : reviewOnly)(run, scope, wishes);

  const published = await publish(run.session, { draft, share });
  await writeSarif(sarifPath, published.report);
  await showReport(run, { ...published, sarifPath });
  if (run.signal.aborted) return;
  if (destination) await post(run, published.report, destination);
  if (opensNavigator(run, draft)) await browse(run, opened);
}

function opensNavigator({ ctx }: CommandRun, draft: Draft): boolean {
  const hasWorkLeft = standing(draft).some(({ outcome }) => outcome !== "fixed");
  // The keys of someone who is typing would be taken for commands.
  return ctx.mode === "tui" && hasWorkLeft && !draft.edits && !ctx.ui.getEditorText();
}

async function reviewOnly(run: CommandRun, scope: ReviewScope, wishes: Wishes): Promise<Reviewed> {
  const title = `Reviewing ${countOf(scope.files.length, "file")} at ${wishes.effort} effort`;
  const opened = await reviewRemembering({ ...run, withAgents: (work) => withAgents(run, title, work) }, scope, wishes);
  return { opened, draft: opened.record.report };
}

function reviewAndFix(run: CommandRun, scope: ReviewScope, wishes: Wishes): Promise<Reviewed> {
  return withChecks(run, { root: scope.root, paths: scope.files.map(({ path }) => path) }, async (checks) => {
    const { opened, draft } = await reviewOnly(run, scope, wishes);
    if (run.signal.aborted) return { opened, draft };
    const findings = fixable(draft);
    if (findings.length === 0) {
      await say(run, { text: "--fix has nothing to do: no finding in the changed lines was confirmed." });
      return { opened, draft };
    }
    const fixed = await fixFindings(run, draft, { findings, checks, isOwnWork: !scope.pull });
    await rememberEdits(
      opened,
      fixed,
      findings.map(({ id }) => id),
    );
    return { opened, draft: fixed };
  });
}

async function post(run: CommandRun, report: ReviewReport, destination: Destination): Promise<void> {
  if ("missing" in destination) return say(run, unposted(standing(report), destination.missing));
  const posting = await showProgress(run, "Posting the review", ({ signal }) =>
    postReview(report, standing(report), destination.pull, signal),
  );
  await say(run, posting);
}

/** Looks for the pull request before any reviewer is paid. With none, a terminal asks whether to go on. */
async function findDestination(run: CommandRun, { root, pull }: ReviewScope): Promise<Destination> {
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
