import type { Ledger } from "../anchors/ledger.ts";
import type { FileName } from "../files/locate.ts";
import type { ChangeSet, FileChange } from "./change-set.ts";
import { withLocks } from "./lock.ts";
import { writeAll } from "./write-all.ts";

interface Committer {
  ledger: Ledger;
  signal?: AbortSignal | undefined;
}

/** The one way in which our tools write: it locks, compares, journals, writes, and tells the ledger. */
export async function commit(changes: ChangeSet, committer: Committer): Promise<void> {
  const files = changes.files.flatMap((change) => (change.kind === "move" ? [change.file, change.to] : change.file));
  await planAndCommit(files, async () => ({ changes }), committer);
}

/** The same for a plan that is quick to make. It is made under the locks, so no other Pi can outdate it. */
export function planAndCommit<Plan extends { changes: ChangeSet }>(
  files: readonly FileName[],
  makePlan: () => Promise<Plan>,
  { ledger, signal }: Committer,
): Promise<Plan> {
  return withLocks(files, signal, async () => {
    const plan = await makePlan();
    signal?.throwIfAborted();
    writeAll(plan.changes);
    for (const change of plan.changes.files) tell(ledger, change);
    return plan;
  });
}

function tell(ledger: Ledger, change: FileChange): void {
  if (change.kind === "move") ledger.recordMove(change.file, change.to);
  if (change.kind === "create") ledger.history(change.file).timeline.recordChange(change.after);
  if (change.kind === "modify")
    ledger.open(change.file, change.before).history.timeline.recordChange(change.after, change.hunks);
}
