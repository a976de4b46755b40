// Decides how much of a review the memory can answer.
import { changedFiles } from "pi-workbench-core/git";
import { countOf } from "pi-workbench-core/host/text";
import { EFFORTS } from "../findings/schemas.ts";
import { projectRules } from "../pipeline/briefing.ts";
import type { Earlier } from "../pipeline/carry.ts";
import { type ReviewOptions, takesVotes } from "../pipeline/review.ts";
import { readAngles, readInstructions } from "../pipeline/skills.ts";
import { treeWithPatch } from "../scope/reviewed-tree.ts";
import { type ReviewScope, scopeSince } from "../scope/scope.ts";
import { type BranchMemory, digestOf } from "../store/memory.ts";
import { CHANGE_PATCH, type Examined, type FinishedWork, type ReviewRecord } from "../store/record.ts";

export type Wishes = Pick<ReviewOptions, "effort" | "mustVerify" | "prover" | "focus" | "objection" | "ceiling"> & {
  /** Finders see the whole change, whatever is remembered. */
  isFull?: boolean;
};

/** `sentence` tells the user what was taken over, or why nothing was. */
export type Recollection = { examined: Examined; sentence?: string } & (
  | { kind: "same"; record: ReviewRecord }
  | { kind: "work"; earlier?: Earlier; finished: FinishedWork }
);

interface Place {
  memory: BranchMemory;
  scratch: string;
  signal: AbortSignal;
}

type Examination = ReviewRecord & { examined: Examined };

export async function recall(scope: ReviewScope, wishes: Wishes, place: Place): Promise<Recollection> {
  const examined = await examinedBy(scope, wishes);
  const records = place.memory
    .records()
    .filter((record): record is Examination => record.examined?.subject === scope.subject);
  const complete = records.filter(({ finished }) => !finished);
  const isOfThisState = (record: Examination): boolean => record.examined.state === examined.state;
  const last = complete.find(isOfThisState) ?? complete[0];
  const obstacle = last && (wishes.isFull ? "a full review was asked for" : whyNoBasis(last.examined, examined));
  if (last && !obstacle && isOfThisState(last) && !wishes.objection && hasEveryVote(last, examined)) {
    return {
      kind: "same",
      examined,
      record: last,
      sentence: "Nothing has changed since the last review, so no reviewer ran.",
    };
  }

  const [latest] = records;
  const isSameJob = latest?.examined.brief === examined.brief && latest.examined.effort === examined.effort;
  const canResume = isSameJob && isOfThisState(latest) && (!wishes.isFull || latest.examined.isFull);
  const finished = (canResume ? latest.finished : undefined) ?? { claims: {}, judgements: {} };
  const answers = Object.keys({ ...finished.claims, ...finished.judgements }).length;
  const resumed = answers > 0 ? "It went on from where the incomplete review had stopped." : undefined;
  if (!last) return { kind: "work", examined, finished, sentence: resumed };

  const facts = {
    findings: last.report.findings.filter(({ verdict }) => verdict !== "refuted"),
    isSameState: isOfThisState(last),
    isSameBase: last.examined.base === examined.base,
  };
  const { since, sentence } = obstacle ? inFull(obstacle) : await followUp(scope, last, facts, place);
  const earlier = { ...facts, since };
  return { kind: "work", examined, finished, earlier, sentence: resumed ? `${sentence} ${resumed}` : sentence };
}

async function examinedBy(scope: ReviewScope, wishes: Wishes): Promise<Examined> {
  const { root, from, to, files, subject, intent, isLeftOut } = scope;
  const changes = (await changedFiles(from, to)).filter(({ path }) => !isLeftOut(path));
  const angles = await readAngles("code-review");
  const rules = await projectRules(root, angles, { files: files.map(({ path }) => path) });
  const instructions = await Promise.all(["finder", "verifier"].map((name) => readInstructions("code-review", name)));
  return {
    subject,
    base: from.tree,
    state: digestOf([from.tree, changes]),
    effort: wishes.effort,
    brief: digestOf([wishes.focus, intent, rules, angles, instructions]),
    isVerified: takesVotes(wishes),
    isProved: wishes.prover?.status === "ready",
    isFull: wishes.isFull,
    ceiling: wishes.ceiling,
  };
}

function whyNoBasis(last: Examined, now: Examined): string | undefined {
  if (last.brief !== now.brief) return "the focus, the intent or the rules have changed";
  return EFFORTS.indexOf(now.effort) > EFFORTS.indexOf(last.effort)
    ? `the last review was at ${last.effort} effort`
    : undefined;
}

function hasEveryVote({ examined: last, report }: Examination, now: Examined): boolean {
  if ((now.isVerified && !last.isVerified) || (now.isProved && !last.isProved)) return false;
  const isRaised = (now.ceiling ?? Number.POSITIVE_INFINITY) > (last.ceiling ?? Number.POSITIVE_INFINITY);
  return !(isRaised && report.findings.some(({ isPastCeiling }) => isPastCeiling));
}

function inFull(reason: string): { since?: ReviewScope; sentence: string } {
  return { sentence: `The whole change was reviewed, as ${reason}.` };
}

async function followUp(
  scope: ReviewScope,
  last: Examination,
  { isSameState, isSameBase }: Omit<Earlier, "since">,
  { memory, scratch, signal }: Place,
): Promise<{ since?: ReviewScope; sentence: string }> {
  const reviewed = isSameState
    ? scope.to
    : await treeWithPatch(scope.from, memory.pathOf(last.id, CHANGE_PATCH), scratch);
  if (!reviewed && isSameBase) return inFull("the last review's copy of it is lost");
  if (!reviewed) return inFull("the last review no longer fits its base, which a rebase or a commit has moved");
  const since = await scopeSince(scope, reviewed, signal);
  if (!since) return inFull("most of it has changed since the last review");
  const told =
    since.files.length > 0
      ? `Finders saw only the edits since the last review, in ${countOf(since.files.length, "file")}.`
      : "The diff is as it was at the last review, so no finder ran.";
  return { since, sentence: isSameBase ? told : `The base has moved, as by a rebase. ${told}` };
}
