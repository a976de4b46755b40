// What can be done with findings, from the navigator and from `/findings` alike.
import { join } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { repositoryRoot, resolveCommit } from "pi-workbench-core/git";
import { displayPath, messageOf } from "pi-workbench-core/host";
import { runTurn } from "pi-workbench-core/host/turn";
import { openInEditor } from "pi-workbench-core/ui";
import { type Finding, isStanding, standing } from "../findings/finding.ts";
import { isReproduced } from "../findings/proof.ts";
import { postReview } from "../output/comment.ts";
import { groupOf, headline } from "../output/summary.ts";
import { findingText } from "../output/text.ts";
import { applyLastStep, rememberEdits } from "../safety/edit-steps.ts";
import { keepTests } from "../safety/keep-tests.ts";
import { findPullRequest } from "../scope/github.ts";
import { atPresentPlaces } from "../scope/present-places.ts";
import { anchored, publish } from "../session/publish.ts";
import { dismissAll, reopenAll } from "../store/dismissing.ts";
import { BranchMemory, type Remembered } from "../store/memory.ts";
import { withChecks } from "./checks.ts";
import { fixable, fixFindings } from "./fix.ts";
import { type CommandRun, refuseWhilePlanning, requireModel, say, showProgress, showReport } from "./run.ts";

/** Gives a sentence on what it did, unless it has shown its own result. `chosen` is empty where the user named none. */
type Action = (run: CommandRun, opened: Remembered, chosen: Finding[], text: string) => Promise<string | undefined>;

const USUAL_QUESTION = "Is each of these real? Read the code, and explain what you would change. Change no file yet.";

const fix: Action = async (run, opened, chosen) => {
  const { memory, record } = opened;
  const report = memory.reportOf(record);
  await refuseWhilePlanning(run, "Fixing");
  await requireCheckedOut(opened);
  const closed = chosen.find((finding) => !isStanding(finding));
  if (closed)
    throw new Error(
      `${closed.id} is ${groupOf(closed).toLowerCase()}, so nothing was fixed.${closed.dismissed ? " Reopen it first." : ""}`,
    );
  const ids = (chosen.length > 0 ? chosen : fixable(report)).map(({ id }) => id);
  if (ids.length === 0)
    return "No open finding in the changed lines is confirmed. Name those to fix, as in /findings fix F1.";
  requireModel(run);

  const draft = {
    ...report,
    edits: undefined,
    memory: undefined,
    findings: await atPresentPlaces(report.root, report.findings),
  };
  const findings = draft.findings.filter(({ id }) => ids.includes(id));
  const paths = [...report.coverage.files, ...findings.map(({ file }) => file)];
  const fixed = await withChecks(run, { root: report.root, paths }, (checks) =>
    fixFindings(run, draft, { findings, checks, isOwnWork: !record.pull }),
  );
  await rememberEdits(opened, fixed, ids);
  await showReport(run, await publish(run.session, { draft: fixed }));
  return undefined;
};

const dismiss: Action = async (_run, { memory, record }, chosen, reason) => {
  const refuted = chosen.find(({ verdict }) => verdict === "refuted");
  if (refuted) throw new Error(`${refuted.id} is ${groupOf(refuted).toLowerCase()} already, so nothing was dismissed.`);
  await dismissAll(memory, chosen, { reason, review: record.report.findings });
  return `Dismissed ${idsOf(chosen)}. ${headline(memory.reportOf(record))}.`;
};

const reopen: Action = async (_run, { memory, record }, chosen) => {
  const other = chosen.find(({ dismissed }) => !dismissed);
  if (other) throw new Error(`${other.id} is not dismissed, so nothing was reopened.`);
  await reopenAll(memory, chosen);
  return `Reopened ${idsOf(chosen)}. ${headline(memory.reportOf(record))}.`;
};

const open: Action = async ({ ctx }, { record }, chosen) => {
  const { root } = record.report;
  const places = (await atPresentPlaces(root, chosen)).map(({ id, file, line }) => ({
    id,
    path: join(root, file),
    line,
  }));
  if (ctx.mode !== "tui")
    return places.map(({ id, path, line }) => `${id} is at ${displayPath(ctx.cwd, path)}:${line}`).join("\n");
  for (const { path, line } of places) await openInEditor(ctx, path, line);
  return undefined;
};

const ask: Action = async (run, { record }, chosen, question) => {
  const { session, ctx } = run;
  const { root } = record.report;
  requireModel(run);
  const findings = await anchored(session, root, await atPresentPlaces(root, chosen));
  const texts = findings.map((finding) => findingText(finding, root, ctx.cwd, { isWhole: true }));
  const prompt = ["A code review reported this:", ...texts, question || USUAL_QUESTION].join("\n\n");
  const turn = await runTurn(session.pi, ctx, prompt, {
    signal: session.command?.cancel.signal,
    closed: session.closed,
  });
  if (turn.status === "interrupted" && turn.cause !== "cancelled")
    throw new Error(`The agent did not answer: ${turn.reason}`);
  return undefined;
};

const post: Action = async (run, { memory, record }, chosen) => {
  const report = memory.reportOf(record);
  const closed = chosen.find((finding) => !isStanding(finding));
  if (closed) throw new Error(`${closed.id} is ${groupOf(closed).toLowerCase()}, so nothing was posted.`);
  const posting = await showProgress(run, "Posting the review", async ({ signal }) => {
    const pull = await findPullRequest(report.root, record.pull, signal).catch((cause: unknown) => {
      throw new Error(`Nothing was posted, as no pull request was found. ${messageOf(cause)}`, { cause });
    });
    return postReview(report, chosen.length > 0 ? chosen : standing(report), pull, signal);
  });
  await say(run, posting);
  return undefined;
};

const keep: Action = async (run, opened, chosen) => {
  const report = opened.memory.reportOf(opened.record);
  await refuseWhilePlanning(run, "Keeping a test");
  await requireCheckedOut(opened);
  const findings = chosen.length > 0 ? chosen : standing(report).filter(isReproduced);
  const unproved = findings.find((finding) => !isReproduced(finding));
  if (unproved || findings.length === 0) {
    throw new Error(
      `${unproved ? `${unproved.id} was not` : "No finding was"} reproduced, so there is no test to keep. /code-review --prove looks for one.`,
    );
  }
  const tests = findings.flatMap(({ proof }) => proof?.test ?? []);
  const paths = await keepTests(
    report.root,
    tests.flatMap(({ files }) => files),
  );
  const commands = [...new Set(tests.map(({ command }) => command))].join("; ");
  if (paths.length === 0) return `There is no file to keep: the test is only the command ${commands}`;
  return `Kept ${paths.join(", ")}. Run it with: ${commands}`;
};

export const ACTIONS = { fix, dismiss, reopen, open, ask, post, keep };

export async function undoOrRedo(run: CommandRun, memory: BranchMemory, direction: "undo" | "redo"): Promise<string> {
  await refuseWhilePlanning(run, `/findings ${direction}`);
  const files = (await applyLastStep(memory, direction, run.scratch)).join(", ");
  if (direction === "undo") return `Took back the edits to ${files}. /findings redo brings them back.`;
  return `Brought back the edits to ${files}, unverified. /findings undo takes them back.`;
}

export async function openMemory({ cwd }: ExtensionContext): Promise<BranchMemory> {
  const root = await repositoryRoot(cwd).catch((cause: unknown) => {
    throw new Error(`Reviews are kept for a git branch, and ${cwd} has none: ${messageOf(cause)}.`, { cause });
  });
  return BranchMemory.open(root);
}

async function requireCheckedOut({ record }: Remembered): Promise<void> {
  const { elsewhere, report } = record;
  if (!elsewhere || elsewhere === (await resolveCommit(report.root, "HEAD"))) return;
  throw new Error(
    `That changes the working tree, which does not hold ${report.scope}. Check out ${elsewhere.slice(0, 12)} first.`,
  );
}

function idsOf(findings: Finding[]): string {
  return findings.map(({ id }) => id).join(", ");
}
