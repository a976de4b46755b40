// The patches of each run of the safety net are remembered, so that a later session can undo and redo it.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { messageOf } from "pi-workbench-core/host/text";
import type { Finding } from "../findings/finding.ts";
import type { Draft } from "../findings/report.ts";
import type { BranchMemory, Remembered } from "../store/memory.ts";
import type { EditStep } from "../store/record.ts";
import { applyPatch } from "./apply-patch.ts";

const MAX_STEPS = 20;

/** Adds to a review's record what came of handing the findings `ids` to the agent. */
export async function rememberEdits(opened: Remembered, { edits, findings }: Draft, ids: string[]): Promise<void> {
  if (!edits) return;
  const { memory } = opened;
  // Another Pi may have added steps of its own meanwhile.
  const record = memory.records().find(({ id }) => id === opened.record.id) ?? opened.record;
  const patches: Record<string, Buffer> = {};
  const stepOf = async (
    path: string | undefined,
    files: string[],
    outcomes: Finding["outcome"][],
  ): Promise<EditStep[]> => {
    if (!path) return [];
    patches[basename(path)] = await readFile(path);
    const concerned = findings.filter(({ id, outcome }) => ids.includes(id) && outcomes.includes(outcome));
    return [
      { patch: basename(path), isReversed: false, at: Date.now(), files, findings: concerned.map(({ id }) => id) },
    ];
  };
  const withOutcome = (finding: Finding): Finding => {
    const handed = findings.find(({ id }) => id === finding.id && ids.includes(id));
    const { outcome, note, proof, isUnchecked } = handed ?? finding;
    return { ...finding, outcome, note, proof, isUnchecked };
  };
  try {
    opened.record = {
      ...record,
      report: { ...record.report, edits, findings: record.report.findings.map(withOutcome) },
      undo: [...record.undo, ...(await stepOf(edits.undo, edits.kept, ["fixed", "edited"]))].slice(-MAX_STEPS),
      redo: await stepOf(edits.patch, edits.restored, ["reverted"]),
    };
    await memory.save(opened.record, patches);
  } catch (error) {
    // The result must still be shown, and it names the patches in the temporary directory.
    edits.notRemembered = messageOf(error);
  }
}

/** Applies the branch's latest step of that kind, whole or not at all, and returns the files that it changed. */
export async function applyLastStep(
  memory: BranchMemory,
  direction: "undo" | "redo",
  scratch: string,
): Promise<string[]> {
  const record = memory.lastEdited(direction);
  const step = record?.[direction].at(-1);
  if (!record || !step) throw new Error(`There is nothing to ${direction} on this branch.`);
  const { report } = record;
  await applyPatch(report.root, { ...step, path: memory.pathOf(record.id, step.patch) }, scratch);
  const news =
    direction === "undo"
      ? { outcome: "reverted" as const, note: "You took its edit back." }
      : { outcome: "edited" as const, note: "You brought its edit back, and nothing has checked it." };
  const findings = report.findings.map((finding) =>
    step.findings.includes(finding.id) ? { ...finding, ...news } : finding,
  );
  const opposite = direction === "undo" ? "redo" : "undo";
  await memory.save({
    ...record,
    report: { ...report, edits: undefined, findings },
    [direction]: record[direction].slice(0, -1),
    [opposite]: [...record[opposite], { ...step, isReversed: !step.isReversed, at: Date.now() }],
  });
  return step.files;
}
