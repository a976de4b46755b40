import { countOf } from "pi-workbench-core/host/text";
import { describeChange } from "../output/diff.ts";
import { diffHunks } from "../text/diff-hunks.ts";
import type { FileChange } from "./change-set.ts";

/** One file's part of a change, for the screen. */
export type FileDiff = { title: string; diff: string };

// The session stores these, though no request holds them.
const MAX_LINES = 1000;

export function diffsOf(changes: readonly FileChange[]): FileDiff[] {
  const diffs: FileDiff[] = [];
  let room = MAX_LINES;
  for (const [index, change] of changes.entries()) {
    if (room <= 0) return [...diffs, { title: `… and ${countOf(changes.length - index, "more file")}`, diff: "" }];
    const { title, diff } = diffOf(change);
    const lines = diff.split("\n");
    const cut = lines.length > room ? [`… ${countOf(lines.length - room, "more line")}`] : [];
    diffs.push({ title, diff: [...lines.slice(0, room), ...cut].join("\n") });
    room -= lines.length;
  }
  return diffs;
}

function diffOf(change: FileChange): FileDiff {
  const { shown } = change.file;
  if (change.kind === "move") return { title: `${shown} → ${change.to.shown}`, diff: "" };
  if (change.kind !== "modify")
    return { title: `${shown} (${change.kind === "create" ? "new" : "deleted"})`, diff: "" };
  const before = change.before.document;
  const after = change.after.document;
  const hunks = change.hunks ?? diffHunks(before.lines, after.lines);
  return { title: shown, diff: describeChange(shown, before, after, hunks).diff };
}
