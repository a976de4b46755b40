import { NO_USAGE } from "pi-workbench-core/agents";
import { messageOf } from "pi-workbench-core/host/text";
import type { Agents } from "../agents/agents.ts";
import { withDismissals } from "../findings/dismissal.ts";
import { type Finding, isStanding } from "../findings/finding.ts";
import { costOf, type Draft, statusOf } from "../findings/report.ts";
import { recipeFor } from "../pipeline/effort.ts";
import { findersForChunk } from "../pipeline/find.ts";
import { review } from "../pipeline/review.ts";
import { patchOf } from "../scope/reviewed-tree.ts";
import type { ReviewScope } from "../scope/scope.ts";
import { sourceOf } from "../scope/source.ts";
import { BranchMemory, newRecord, type Remembered } from "../store/memory.ts";
import { CHANGE_PATCH, type ReviewRecord } from "../store/record.ts";
import { agreeCeiling, ceilingOf } from "./ceiling.ts";
import { type Recollection, recall, type Wishes } from "./recall.ts";
import type { Audience } from "./state.ts";

/** What a command and another package's request do differently. */
export interface Reviewing extends Audience {
  scratch: string;
  signal: AbortSignal;
  withAgents(work: (agents: Agents) => Promise<Draft>): Promise<Draft>;
}

/** Reviews as much of the change as the memory cannot answer for, and remembers the result, a cancelled one too. */
export function reviewRemembering(reviewing: Reviewing, scope: ReviewScope, wishes: Wishes): Promise<Remembered> {
  const result = reviewAndSave(reviewing, scope, wishes);
  reviewing.session.remembering = result.catch(() => {});
  return result;
}

async function reviewAndSave(reviewing: Reviewing, scope: ReviewScope, wishes: Wishes): Promise<Remembered> {
  const { ctx, scratch, signal, warn } = reviewing;
  const memory = await BranchMemory.open(scope.root);
  const known = await recall(scope, { ...wishes, ceiling: ceilingOf(ctx) }, { memory, scratch, signal });
  const found =
    known.kind === "same"
      ? asBefore(known.record, scope, wishes)
      : await reviewAnew(reviewing, scope, wishes, { known, memory });
  // The user may have dismissed something in another Pi meanwhile.
  const findings = withDismissals(found.findings, memory.dismissals());
  const draft = { ...found, findings, memory: known.sentence, source: await sourceOf(scope) };
  const isComplete = statusOf(draft) !== "incomplete";
  const record: ReviewRecord = {
    ...newRecord(draft),
    examined: known.kind === "same" ? known.record.examined : known.examined,
    finished: isComplete || known.kind === "same" ? undefined : known.finished,
    pull: scope.pull?.url,
    elsewhere: scope.directory === scope.root ? undefined : scope.commit,
  };
  if (known.kind === "same" && isRepeatOfLatest(known.record, memory)) record.id = known.record.id;
  try {
    await memory.save(record, isComplete ? { [CHANGE_PATCH]: await patchOf(scope) } : {});
  } catch (error) {
    memory.warnings.add(`This review cannot be remembered: ${messageOf(error)}`);
  }
  reviewing.session.closed.throwIfAborted();
  for (const warning of memory.warnings) await warn(warning);
  return { memory, record };
}

async function reviewAnew(
  { session, ctx, warn, withAgents }: Reviewing,
  scope: ReviewScope,
  wishes: Wishes,
  { known, memory }: { known: Extract<Recollection, { kind: "work" }>; memory: BranchMemory },
): Promise<Draft> {
  const { earlier, finished } = known;
  const { finderOf, secondHunt } = recipeFor(wishes.effort, earlier?.since);
  const demand = {
    chunks: (earlier?.since ?? scope).chunks,
    findersForChunk: (await findersForChunk("code-review", finderOf)) + Number(secondHunt),
    finished: Object.keys(finished.claims).length,
  };
  const ceiling = await agreeCeiling({ session, ctx, warn }, demand);
  const options = { ...wishes, ceiling, earlier, finished, dismissals: memory.dismissals() };
  return withAgents((agents) => review(session.pi.events, agents, scope, options));
}

/** The review as it first ended. The tree is as it was then, so no edit made since is in place. */
function asBefore({ report }: ReviewRecord, scope: ReviewScope, { prover }: Wishes): Draft {
  const { edits: _edits, createdAt: _createdAt, ...rest } = report;
  const reopened = (finding: Finding): Finding => {
    if (finding.verdict === "refuted") return finding;
    const isUnproved = prover?.status === "unavailable" && isStanding(finding) && !finding.proof?.test;
    const proof = isUnproved ? { status: "not-run" as const, reason: prover.reason } : finding.proof;
    const runs = proof?.runs?.filter(({ on }) => on !== "edits");
    return { ...finding, outcome: "open", note: undefined, isUnchecked: undefined, proof: proof && { ...proof, runs } };
  };
  const findings = report.findings.map(reopened);
  return {
    ...rest,
    scope: scope.description,
    warning: scope.warning,
    findings,
    problems: [],
    coverage: { ...report.coverage, skipped: scope.skipped },
    cost: costOf(NO_USAGE, 0),
  };
}

// Such a repeat takes the record's place, so that it pushes no other review out of the memory.
function isRepeatOfLatest({ id, report, undo, redo }: ReviewRecord, memory: BranchMemory): boolean {
  return undo.length + redo.length === 0 && report.cost.agents === 0 && memory.records()[0]?.id === id;
}
