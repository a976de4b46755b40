import { type ChangeObject, diffArrays } from "diff";
import type { Hunk } from "./splice.ts";

const MAX_EDIT_LENGTH = 2000;

/** The line map between two texts, for a change that did not record its own. */
export function diffHunks(before: readonly string[], after: readonly string[]): Hunk[] {
  const parts = diffArrays([...before], [...after], { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return [{ oldStart: 1, oldEnd: before.length + 1, newStart: 1, newEnd: after.length + 1 }];
  return hunksOfParts(parts);
}

/** The hunks of a diff whose parts start at line `first` on both sides. */
export function hunksOfParts(parts: readonly Omit<ChangeObject<unknown>, "value">[], first = 1): Hunk[] {
  const hunks: Hunk[] = [];
  let oldEnd = first;
  let newEnd = first;
  for (const { added, removed, count } of parts) {
    const starts = { oldStart: oldEnd, newStart: newEnd };
    if (!added) oldEnd += count;
    if (!removed) newEnd += count;
    if (!added && !removed) continue;
    const previous = hunks.at(-1);
    if (previous?.oldEnd === starts.oldStart) Object.assign(previous, { oldEnd, newEnd });
    else hunks.push({ ...starts, oldEnd, newEnd });
  }
  return hunks;
}
