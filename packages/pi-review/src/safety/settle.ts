import type { TreeChange } from "pi-workbench-core/git";
import { countOf } from "pi-workbench-core/host/text";
import { runVerification, type Verification, type VerificationCommand } from "pi-workbench-core/verify";
import type { Edits } from "../report/report.ts";
import { findInnocent } from "./blame.ts";
import { type Aftermath, type Checkpoint, captureAgain, editsSince, pathsOf } from "./checkpoint.ts";
import { savePatch } from "./patches.ts";
import { Switchboard } from "./switchboard.ts";

export interface SettleOptions {
  command: VerificationCommand | undefined;
  signal?: AbortSignal;
  onProgress?(lines: string[]): void;
  /** Given the patch of all the edits, before any is undone. */
  onPatch?(path: string): Promise<void>;
}

/** Checks what has changed since the checkpoint, and undoes whatever cannot be shown to pass. */
export async function settle(checkpoint: Checkpoint, options: SettleOptions): Promise<Edits> {
  const edits = await keepWhatPasses(await editsSince(checkpoint), options);
  if (edits.kept.length === 0) return edits;
  // A passing check does not make an edit wanted, and git has no copy of the uncommitted work that it replaced.
  const now = await captureAgain(checkpoint);
  return { ...edits, undo: await savePatch(now.snapshot, checkpoint.snapshot, edits.kept) };
}

async function keepWhatPasses(
  aftermath: Aftermath,
  { command, signal, onProgress, onPatch }: SettleOptions,
): Promise<Edits> {
  const { before, after, edits } = aftermath;
  const untouched = { command: command?.display, runs: 0, kept: pathsOf(edits), restored: [] };
  if (edits.length === 0) return { ...untouched, result: "unchanged" };
  if (!command) return { ...untouched, result: "unchecked" };

  let runs = 0;
  const verify = (subset: TreeChange[][]): Promise<Verification> => {
    runs++;
    onProgress?.([
      `Run ${runs}: ${command.display}, with ${subset.length} of ${countOf(edits.length, "edit")} in place`,
    ]);
    return runVerification(command, { signal });
  };
  const first = await verify(edits);
  if (first.passed) return { ...untouched, runs, result: "passed" };
  const failure = { summary: first.summary, output: first.output };
  // A command that cannot start says nothing about the edits, just as if there were none.
  if (["not-found", "not-started"].includes(first.outcome.kind)) return { ...untouched, failure, result: "unchecked" };

  // Saved before any file is switched, so that the edits survive even if Pi is killed.
  const wholePatch = await savePatch(before.snapshot, after.snapshot, pathsOf(edits));
  await onPatch?.(wholePatch);
  const switchboard = new Switchboard(aftermath);
  const blame = await findInnocent(edits, async (subset) => {
    signal?.throwIfAborted();
    await switchboard.keepOnly(subset);
    const { passed } = await verify(subset);
    signal?.throwIfAborted();
    return passed;
  }).catch((error: unknown) => {
    if (signal?.aborted) return undefined;
    throw error;
  });

  const keep = blame && !blame.failedBeforehand ? blame.keep : [];
  await switchboard.finishWith(keep);
  const restored = pathsOf(edits.filter((edit) => !keep.includes(edit)));
  const undone = keep.length > 0 ? "partly-restored" : "restored";
  return {
    result: !blame ? "interrupted" : blame.failedBeforehand ? "failed-beforehand" : undone,
    command: command.display,
    runs,
    kept: pathsOf(keep),
    restored,
    failure,
    patch: keep.length > 0 ? await savePatch(before.snapshot, after.snapshot, restored) : wholePatch,
    rescued: switchboard.rescued,
  };
}
