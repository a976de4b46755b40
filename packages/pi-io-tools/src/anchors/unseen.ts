import { diffArrays } from "diff";
import { hunksOfParts } from "../text/diff-hunks.ts";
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

type Knowledge = Pick<Unseen, "changes" | "isExact"> & { read: Set<number> };

const MAX_DIFF_MS = 500;

export function findUnseen(head: Version): Unseen {
  const lineCount = head.lineCount ?? 0;
  const basis = basisOf(head);
  if (!basis) return { changes: new Map(), isExact: true, unreadLines: lineCount };
  const wasKnownWhole = isKnownWhole(basis);
  let known: Knowledge = { changes: new Map(), read: new Set(), isExact: true };
  for (let version: Version | undefined = basis; version; version = returnOf(version) ?? version.next) {
    const current: Version = version;
    if (!wasKnownWhole) for (const line of current.seen.keys()) known.read.add(line);
    known.changes = new Map([...known.changes].filter(([line]) => !isSeen(current, line)));
    if (!current.next) break;
    if (!returnOf(current)) known = carriedOver(known, current, current.next);
  }
  const { changes, isExact, read } = known;
  return { changes, isExact, unreadLines: wasKnownWhole ? 0 : lineCount - read.size };
}

/** What is known of one version, in the lines of the next. Only our own tools record their hunks. */
function carriedOver(known: Knowledge, current: Version, next: Version): Knowledge {
  const [before = [], after = []] = current.hunks ? [] : [printsOf(current), printsOf(next)];
  const hunks = current.hunks ?? differences(before, after);
  const followed = [...known.changes].map(([line, removed]) => [followLine(hunks, line) ?? 0, removed] as const);
  const changes = new Map(followed.filter(([line]) => line > 0));
  if (!current.hunks) for (const hunk of hunks) addChange(changes, hunk, current);
  return {
    changes,
    read: new Set([...known.read].flatMap((line) => followLine(hunks, line) ?? [])),
    isExact: known.isExact && !before.includes(Number.NaN) && !after.includes(Number.NaN),
  };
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
  return hunksOfParts(parts, head + 1);
}
