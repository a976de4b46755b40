// Decides how much of a review the memory can answer.

import { changedFiles } from "pi-workbench-core/git";
import { countOf } from "pi-workbench-core/host/text";
import { type Finding, hasLostVotes, isStanding, standing } from "../findings/finding.ts";
import { citesSameCode } from "../findings/place.ts";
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

const NOTHING_CHANGED = "Nothing has changed since the last review, so no reviewer ran. --full runs them.";
const RESUMED = "It went on from where the incomplete review had stopped.";
const LEFT_OVER = "What an incomplete review had found was taken over.";

export async function recall(scope: ReviewScope, wishes: Wishes, place: Place): Promise<Recollection> {
  const examined = await examinedBy(scope, wishes);
  const records = place.memory
    .records()
    .filter((record): record is Examination => record.examined?.subject === scope.subject);
  const last = basisAmong(records, examined);
  const obstacle = last && (wishes.isFull ? "a full review was asked for" : whyNoBasis(last.examined, examined));

  const incomplete = incompleteSince(records, last, examined);
  const isAnswered = last && !obstacle && !wishes.objection && incomplete.length === 0;
  if (isAnswered && last.examined.state === examined.state && hasEveryVote(last, examined)) {
    return { kind: "same", examined, record: last, sentence: NOTHING_CHANGED };
  }

  const [latest] = records;
  const resumed = latest && isSameJob(latest.examined, examined) ? latest.finished : undefined;
  const finished = resumed ?? { claims: {}, judgements: {} };
  // Answers that are given again bring their findings with them.
  const leftovers = incomplete.filter((record) => !resumed || !isSameJob(record.examined, examined));
  const hasAnswers = Object.keys({ ...finished.claims, ...finished.judgements }).length > 0;
  const extent = last && (obstacle ? inFull(obstacle) : await followUp(scope, last, examined, place));
  const sentences = [extent?.sentence, hasAnswers && RESUMED, leftovers.length > 0 && LEFT_OVER].filter(Boolean);
  const earlier = earlierOf(last ? [last, ...leftovers] : leftovers, examined, extent?.since);
  return { kind: "work", examined, finished, earlier, sentence: sentences.join(" ") || undefined };
}

/** The complete review of this very tree, or else the latest from this base, or else the latest. */
function basisAmong(records: Examination[], now: Examined): Examination | undefined {
  const complete = records.filter(({ finished }) => !finished);
  return (
    complete.find(({ examined }) => examined.state === now.state) ??
    complete.find(({ examined }) => examined.base === now.base) ??
    complete[0]
  );
}

function isSameJob(then: Examined, now: Examined): boolean {
  const isSameQuestion = then.brief === now.brief && then.effort === now.effort;
  return isSameQuestion && then.state === now.state && (then.isFull === true || !now.isFull);
}

/** The incomplete reviews that found something which no complete one has had before it, with only those findings. */
function incompleteSince(records: Examination[], last: Examination | undefined, now: Examined): Examination[] {
  const firstComplete = records.findIndex(({ finished }) => !finished);
  const isNews = (finding: Finding): boolean => isStanding(finding) && finding.history !== "still-open";
  return records
    .slice(0, firstComplete < 0 ? undefined : firstComplete)
    .filter(({ examined }) => last?.examined.state !== now.state || examined.state === now.state)
    .map((record) => ({ ...record, report: { ...record.report, findings: record.report.findings.filter(isNews) } }))
    .filter(({ report }) => report.findings.length > 0);
}

function earlierOf(sources: Examination[], now: Examined, since: ReviewScope | undefined): Earlier | undefined {
  if (sources.length === 0) return undefined;
  const findings: Finding[] = [];
  for (const { report } of sources) {
    const open = report.findings.filter(({ verdict }) => verdict !== "refuted");
    findings.push(...open.filter((finding) => !findings.some((other) => isTwin(other, finding))));
  }
  return {
    findings,
    files: sources.flatMap(({ report }) => report.coverage.files),
    isSameState: sources.every(({ examined }) => examined.state === now.state),
    isSameBase: sources.every(({ examined }) => examined.base === now.base),
    since,
  };
}

function isTwin(first: Finding, second: Finding): boolean {
  return first.file === second.file && first.title === second.title && citesSameCode(first, second);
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
  if (now.isVerified && standing(report).some(hasLostVotes)) return false;
  const isRaised = (now.ceiling ?? Number.POSITIVE_INFINITY) > (last.ceiling ?? Number.POSITIVE_INFINITY);
  return !(isRaised && report.findings.some(({ isPastCeiling }) => isPastCeiling));
}

function inFull(reason: string): { since?: ReviewScope; sentence: string } {
  return { sentence: `Finders were given the whole change, as ${reason}.` };
}

async function followUp(
  scope: ReviewScope,
  last: Examination,
  now: Examined,
  { memory, scratch, signal }: Place,
): Promise<{ since?: ReviewScope; sentence: string }> {
  const isSameBase = last.examined.base === now.base;
  const reviewed =
    last.examined.state === now.state
      ? scope.to
      : await treeWithPatch(scope.from, memory.pathOf(last.id, CHANGE_PATCH), scratch);
  if (!reviewed && isSameBase) return inFull("the last review's copy of it is lost");
  if (!reviewed) return inFull("the last review no longer fits its base, which a rebase or a commit has moved");
  const since = await scopeSince(scope, reviewed, signal);
  if (!since) return inFull("most of it has changed since the last review");
  const told =
    since.files.length > 0
      ? `Finders were given only the edits since the last review, in ${countOf(since.files.length, "file")}.`
      : "The diff is as it was at the last review, so no finder ran.";
  return { since, sentence: isSameBase ? told : `The base has moved, as by a rebase. ${told}` };
}
