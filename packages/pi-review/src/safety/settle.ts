import { patchBetween, type TreeChange } from "pi-workbench-core/git";
import { countOf, messageOf } from "pi-workbench-core/host/text";
import { saveReport } from "pi-workbench-core/reports";
import { runVerification, type Verification, type VerificationCommand } from "pi-workbench-core/verify";
import type { Edits } from "../report/report.ts";
import { OUTPUT_TYPE } from "../session.ts";
import { findInnocent } from "./blame.ts";
import { type Aftermath, type Checkpoint, editsSince } from "./checkpoint.ts";
import { Switchboard } from "./switchboard.ts";

export interface SettleOptions {
  command: VerificationCommand | undefined;
  signal?: AbortSignal;
  onProgress?(lines: string[]): void;
}

/** Checks what has changed since the checkpoint, and undoes whatever cannot be shown to pass. */
export async function settle(checkpoint: Checkpoint, { command, signal, onProgress }: SettleOptions): Promise<Edits> {
  const aftermath = await editsSince(checkpoint);
  const { edits } = aftermath;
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
  const wholePatch = await savePatch(aftermath, pathsOf(edits));
  const switchboard = new Switchboard(aftermath);
  const blame = await findInnocent(edits, async (subset) => {
    signal?.throwIfAborted();
    await switchboard.keepOnly(subset);
    const { passed } = await verify(subset);
    signal?.throwIfAborted();
    return passed;
  }).catch((error: unknown) => {
    if (signal?.aborted) return undefined;
    throw new Error(
      `Undoing the edits failed, so files may hold either version. All the edits are in ${wholePatch}. ${messageOf(error)}`,
      { cause: error },
    );
  });

  const keep = blame && !blame.failedBeforehand ? blame.keep : [];
  await switchboard.keepOnly(keep);
  const restored = pathsOf(edits.filter((edit) => !keep.includes(edit)));
  const undone = keep.length > 0 ? "partly-restored" : "restored";
  return {
    result: !blame ? "interrupted" : blame.failedBeforehand ? "failed-beforehand" : undone,
    command: command.display,
    runs,
    kept: pathsOf(keep),
    restored,
    failure,
    patch: keep.length > 0 ? await savePatch(aftermath, restored) : wholePatch,
    rescued: switchboard.rescued,
  };
}

function pathsOf(edits: TreeChange[][]): string[] {
  return edits
    .flat()
    .map(({ path }) => path)
    .sort();
}

async function savePatch({ before, after }: Aftermath, paths: string[]): Promise<string> {
  return (await saveReport(OUTPUT_TYPE, await patchBetween(before.snapshot, after.snapshot, { paths }), "patch")).path;
}
