import type { TreeChange } from "pi-workbench-core/git";
import { countOf } from "pi-workbench-core/host/text";
import type { Verification } from "pi-workbench-core/verify";
import type { Edits } from "../findings/report.ts";
import { savePatch } from "../store/files.ts";
import { findInnocent } from "./blame.ts";
import { type AgentEdits, nextCheckpoint, pathsOf } from "./checkpoint.ts";
import { EditSwitcher } from "./switcher.ts";

export interface Check {
  /** As a person would type it. */
  display: string;
  run(signal: AbortSignal | undefined): Promise<Verification>;
}

export interface SettleOptions {
  command: Check | undefined;
  /** The check failed before the edits, and the user chose to keep them even if it still does. */
  keepsUnverified?: boolean;
  signal?: AbortSignal;
  onProgress?(lines: string[]): void;
  /** Given the patch of all the edits, before any is undone. */
  onPatch?(path: string): Promise<void>;
}

/** Checks the agent's edits, and undoes whatever cannot be shown to pass. */
export async function settle(work: AgentEdits, options: SettleOptions): Promise<Edits> {
  const { before, after, irreversible } = work;
  const checked = await keepWhatPasses(work, options);
  const isGone = (change: TreeChange): boolean => !(checked.kept.includes(change.path) ? change.after : change.before);
  const edits = { ...checked, deleted: pathsOf([work.edits.flat().filter(isGone)]), irreversible };
  if (edits.kept.length === 0) return edits;
  // A passing check does not make an edit wanted, and git has no copy of the uncommitted work that it replaced.
  const now = await nextCheckpoint(after, before);
  return { ...edits, undo: await savePatch(now.snapshot, before.snapshot, edits.kept) };
}

async function keepWhatPasses(
  work: AgentEdits,
  { command, keepsUnverified, signal, onProgress, onPatch }: SettleOptions,
): Promise<Edits> {
  const { edits, irreversible } = work;
  const allKept = { command: command?.display, runs: 0, kept: pathsOf(edits), restored: [] };
  if (edits.length === 0 && irreversible.length === 0) return { ...allKept, result: "unchanged" };
  if (!command) return { ...allKept, result: "unchecked" };

  let runs = 0;
  const check = (subset: TreeChange[][]): Promise<Verification> => {
    const inPlace = `${subset.length} of ${countOf(edits.length, "edit")} in place`;
    runs++;
    onProgress?.([`Run ${runs}: ${command.display}, with ${inPlace}`]);
    return command.run(signal);
  };
  const first = await check(edits);
  if (first.passed) return { ...allKept, runs: 1, result: "passed" };
  const failure = { summary: first.summary, output: first.output };
  if (keepsUnverified) {
    const summary = `${first.summary}, and it failed before the edits too`;
    return { ...allKept, runs: 1, result: "unchecked", failure: { ...failure, summary } };
  }
  const blamed = await undoTheGuilty(work, check, { cannotStart: first.cannotStart, signal, onPatch });
  return { ...blamed, command: command.display, runs, failure };
}

/** Given that all the edits fail together, leaves in place a set of them that has passed. */
async function undoTheGuilty(
  work: AgentEdits,
  check: (subset: TreeChange[][]) => Promise<Verification>,
  { cannotStart, signal, onPatch }: Pick<SettleOptions, "signal" | "onPatch"> & { cannotStart: boolean },
): Promise<Omit<Edits, "runs">> {
  const { before, after, edits } = work;
  const patchOf = async (paths: string[]): Promise<string | undefined> =>
    paths.length > 0 ? savePatch(before.snapshot, after.snapshot, paths) : undefined;

  // Saved before any file is switched, so that the edits survive even if Pi is killed.
  const wholePatch = await patchOf(pathsOf(edits));
  if (wholePatch) await onPatch?.(wholePatch);
  const switcher = new EditSwitcher(work);
  const blame = await findInnocent(edits, async (subset) => {
    signal?.throwIfAborted();
    await switcher.keepOnly(subset);
    const { passed } = await check(subset);
    signal?.throwIfAborted();
    return passed;
  }).catch((error: unknown) => {
    if (signal?.aborted) return undefined;
    throw error;
  });

  // A check that cannot start says nothing about the edits, unless it passes without them.
  const neverStarted = blame?.failedBeforehand && cannotStart;
  const innocent = blame && !blame.failedBeforehand ? blame.keep : [];
  const keep = neverStarted ? edits : innocent;
  await switcher.finishWith(keep);
  const { rescued } = switcher;
  if (neverStarted) return { rescued, result: "unchecked", kept: pathsOf(edits), restored: [] };
  const restored = pathsOf(edits.filter((edit) => !keep.includes(edit)));
  const undone = keep.length > 0 ? "partly-restored" : "restored";
  return {
    rescued,
    result: !blame ? "interrupted" : blame.failedBeforehand ? "failed-beforehand" : undone,
    kept: pathsOf(keep),
    restored,
    patch: keep.length > 0 ? await patchOf(restored) : wholePatch,
  };
}
