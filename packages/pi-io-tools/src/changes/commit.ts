import { join, posix } from "node:path";
import { messageOf } from "pi-workbench-core/host/text";
import type { Ledger } from "../anchors/ledger.ts";
import type { FileName } from "../files/locate.ts";
import type { ChangeSet, FileChange } from "./change-set.ts";
import { withLocks } from "./lock.ts";
import { keepForUndo, undoStepFor } from "./undo-store.ts";
import { OutdatedPlan, PartialChange, writeAll } from "./write-all.ts";

interface Committer {
  ledger: Ledger;
  signal?: AbortSignal | undefined;
  /** Names the prompt under which the change is kept for an undo. Without it, it is not kept. */
  undoKey?: string | undefined;
}

/** The one way in which our tools write: it locks, compares, journals, writes, and tells the ledger. */
export async function commit(changes: ChangeSet, committer: Committer): Promise<void> {
  const files = changes.files.flatMap((change) => (change.kind === "move" ? [change.file, change.to] : change.file));
  await planAndCommit(files, async () => ({ changes }), committer);
}

/** For a tool that writes many files, where an error about one must not leave the others in doubt. */
export async function commitRefactoring(changes: ChangeSet, committer: Committer, done: string): Promise<void> {
  try {
    await commit(changes, committer);
  } catch (error) {
    if (error instanceof PartialChange || error instanceof OutdatedPlan || committer.signal?.aborted) throw error;
    throw new Error(`${messageOf(error)} Nothing was ${done}: every file is as it was.`, { cause: error });
  }
}

/** A commit for a plan that is quick to make. It is made under the locks, so no other Pi can outdate it. */
export function planAndCommit<Plan extends { changes: ChangeSet }>(
  files: readonly FileName[],
  makePlan: () => Promise<Plan>,
  { ledger, signal, undoKey }: Committer,
): Promise<Plan> {
  return withLocks(files, signal, async () => {
    const plan = await makePlan();
    signal?.throwIfAborted();
    const steps = undoKey ? plan.changes.files.map(undoStepFor) : [];
    writeAll(plan.changes);
    if (undoKey) keepForUndo(undoKey, steps);
    for (const change of plan.changes.files) tell(ledger, change);
    return plan;
  });
}

function tell(ledger: Ledger, change: FileChange): void {
  if (change.kind === "move") {
    for (const member of change.members ?? [""])
      ledger.recordMove(within(change.file, member), within(change.to, member));
  }
  if (change.kind === "create") ledger.history(change.file).timeline.recordChange(change.after);
  if (change.kind === "modify")
    ledger.open(change.file, change.before).history.timeline.recordChange(change.after, change.hunks);
}

function within({ real, shown }: FileName, member: string): FileName {
  return { real: join(real, member), shown: posix.join(shown, member) };
}
