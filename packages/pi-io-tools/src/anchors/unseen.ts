import { diffArrays } from "diff";
import { linesOf } from "../text/document.ts";
import { followLine, type Hunk } from "../text/splice.ts";
import { printsOf, returnOf, type Version, wasSeen } from "./version.ts";

/** What the model does not know of a file as it is now. */
export interface Unseen {
  /**
   * The lines that something else has changed since the model saw the file, each with the text that went there where
   * that is remembered. A half, such as 4.5, is a place where lines were only removed.
   */
  changes: Map<number, string[]>;
  /** False where lines that are not remembered had to be counted as changed. */
  isExact: boolean;
  /** How many lines the model has never been shown. */
  unreadLines: number;
}

const MAX_DIFF_MS = 500;

export function findUnseen(head: Version): Unseen {
  let version = basisOf(head);
  if (!version) return { changes: new Map(), isExact: true, unreadLines: head.lineCount ?? 0 };
  const wasKnownWhole = isKnownWhole(version);
  let changes: Unseen["changes"] = new Map();
  let read = new Set<number>();
  let isExact = true;
  for (;;) {
    const current: Version = version;
    if (!wasKnownWhole) for (const line of current.seen.keys()) read.add(line);
    changes = new Map([...changes].filter(([line]) => !isSeen(current, line)));
    if (!current.next) return { changes, isExact, unreadLines: wasKnownWhole ? 0 : (head.lineCount ?? 0) - read.size };

    const same = returnOf(current);
    version = same ?? current.next;
    if (same) continue;
    const sides = current.hunks ? [] : [printsOf(current), printsOf(version)];
    isExact &&= !sides.some((prints) => prints.includes(Number.NaN));
    const hunks = current.hunks ?? differences(sides[0] ?? [], sides[1] ?? []);
    read = new Set([...read].flatMap((line) => followLine(hunks, line) ?? []));
    const followed = [...changes].map(([line, removed]) => [followLine(hunks, line) ?? 0, removed] as const);
    changes = new Map(followed.filter(([line]) => line > 0));
    if (!current.hunks) for (const hunk of hunks) addChange(changes, hunk, current);
  }
}

/** The last version that the model knew whole, or else the first of which it saw anything. */
function basisOf(head: Version): Version | undefined {
  let basis: Version | undefined;
  for (let version: Version | undefined = head; version; version = version.previous) {
    if (isKnownWhole(version)) return version;
    if (version.seen.size > 0) basis = version;
  }
  return basis;
}

function isKnownWhole({ isKnownWhole, seen, lineCount }: Version): boolean {
  return isKnownWhole || (seen.size > 0 && seen.size === lineCount);
}

function isSeen(version: Version, line: number): boolean {
  const last = Math.min(Math.ceil(line), version.lineCount ?? Number.POSITIVE_INFINITY);
  return wasSeen(version, { first: Math.max(1, Math.floor(line)), last });
}

function addChange(changes: Unseen["changes"], hunk: Hunk, before: Version): void {
  const removed = before.snapshot?.document.slice({ first: hunk.oldStart, last: hunk.oldEnd - 1 }) ?? [];
  const added = linesOf({ first: hunk.newStart, last: hunk.newEnd - 1 });
  for (const line of added) changes.set(line, []);
  changes.set(added[0] ?? hunk.newStart - 0.5, removed);
}

/** A diff that takes too long gives way to one hunk, which claims more changes and never fewer. */
function differences(before: readonly number[], after: readonly number[]): Hunk[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const old = before.slice(head, before.length - tail);
  const fresh = after.slice(head, after.length - tail);
  const parts = diffArrays(old, fresh, { timeout: MAX_DIFF_MS }) ?? [
    { removed: true, added: false, count: old.length },
    { removed: false, added: true, count: fresh.length },
  ];
  const hunks: Hunk[] = [];
  let oldEnd = head + 1;
  let newEnd = head + 1;
  for (const { added, removed, count } of parts) {
    const open = hunks.at(-1)?.oldEnd === oldEnd && (added || removed) ? hunks.pop() : undefined;
    const start = open ?? { oldStart: oldEnd, newStart: newEnd };
    if (!added) oldEnd += count;
    if (!removed) newEnd += count;
    if (added || removed) hunks.push({ ...start, oldEnd, newEnd });
  }
  return hunks;
}
