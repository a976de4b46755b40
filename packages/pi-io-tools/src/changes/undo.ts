import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { displayPath } from "pi-workbench-core/host";
import { isAtOrUnder, type PathMove, pathAfter } from "../files/layout.ts";
import type { FileName } from "../files/locate.ts";
import { diffHunks } from "../text/diff-hunks.ts";
import { Snapshot } from "../text/snapshot.ts";
import type { ChangeSet, FileChange } from "./change-set.ts";
import { bytesOf } from "./journal.ts";
import type { UndoStep } from "./undo-store.ts";

interface UndoPlan {
  changes: ChangeSet;
  /** By the name that is shown, why a file is left alone, as a clause. */
  left: Map<string, string>;
}

type Step<Kind> = Extract<UndoStep, { kind: Kind }>;

const CHANGED = "it has changed since";

/** Takes back the steps from the last to the first, each only if its file is exactly as the step left it. */
export function planUndo(steps: readonly UndoStep[], base: string): UndoPlan {
  const undoing = new Undoing(base);
  for (const step of steps.toReversed()) {
    if (step.kind === "move") undoing.move(step);
    else undoing.write(step);
  }
  const emptied = steps.toReversed().flatMap(newFoldersOf);
  const files = undoing.files.map(withHunks);
  return { changes: { title: "undo", files, emptied }, left: undoing.left };
}

/** The files as they would be after the steps that have been taken back so far. */
class Undoing {
  readonly files: FileChange[] = [];
  readonly left = new Map<string, string>();
  readonly #base: string;
  /** Null for a file that would be gone. */
  #contents = new Map<string, Snapshot | null>();
  /** Moves that have been taken back, latest first, in their own direction. */
  readonly #moves: PathMove[] = [];

  constructor(base: string) {
    this.#base = base;
  }

  write({ real, before, after }: Step<"write">): void {
    const file = this.#name(real);
    if (this.left.has(file.shown)) return;
    const now = this.#contentOf(real);
    const old = before === undefined || before === null ? before : new Snapshot(bytesOf(before));
    // Someone has taken it back already.
    if (old !== undefined && now?.digest === old?.digest) return;
    if ((now?.digest ?? null) !== after) this.#leave(file, CHANGED);
    else if (old === undefined) this.#leave(file, "its old content was too large to keep");
    else this.#restore(file, now, old);
  }

  move({ real, to, after }: Step<"move">): void {
    const file = this.#name(to);
    const home = this.#name(real);
    const now = after === undefined ? undefined : this.#contentOf(to);
    const isAsLeft = after === undefined ? this.#exists(to) : now?.digest === after;
    if (!isAsLeft || this.#exists(real)) {
      const reason = isAsLeft ? "that name is taken" : CHANGED;
      this.left.set(file.shown, `it was not moved back to ${home.shown}: ${reason}`);
      if (!this.#exists(real)) this.left.set(home.shown, `it is still at ${file.shown}`);
      return;
    }
    this.files.push({ kind: "move", file, to: home, ...(now && { before: now }) });
    const back = [{ from: to, to: real }];
    this.#contents.delete(real);
    this.#contents = new Map([...this.#contents].map(([path, content]) => [pathAfter(back, path), content]));
    this.#contents.set(to, null);
    this.#moves.unshift({ from: real, to });
  }

  #restore(file: FileName, now: Snapshot | null, old: Snapshot | null): void {
    this.#contents.set(file.real, old);
    // Many edits of one file are taken back in one write.
    const index = this.files.findLastIndex((change) => change.kind === "move" || change.file.real === file.real);
    const last = this.files[index];
    const before = last?.kind === "modify" ? last.before : now;
    if (last?.kind === "modify") this.files.splice(index, 1);
    if (before && old) this.files.push({ kind: "modify", file, before, after: old });
    else if (before) this.files.push({ kind: "delete", file, before });
    else if (old) this.files.push({ kind: "create", file, after: old });
  }

  #leave(file: FileName, reason: string): void {
    const isPartly = this.files.some((change) => change.file.real === file.real);
    const partly = "only its later edits are undone, since something else changed it in between";
    this.left.set(file.shown, isPartly && reason === CHANGED ? partly : reason);
  }

  #contentOf(path: string): Snapshot | null {
    const known = this.#contents.get(path);
    if (known !== undefined) return known;
    try {
      return new Snapshot(readFileSync(this.#onDisk(path)));
    } catch {
      return null;
    }
  }

  #exists(path: string): boolean {
    return this.#contents.has(path) ? this.#contents.get(path) !== null : existsSync(this.#onDisk(path));
  }

  #onDisk(path: string): string {
    return this.#moves.reduce((place, move) => pathAfter([move], place), path);
  }

  #name(real: string): FileName {
    return { real, shown: displayPath(this.#base, real) };
  }
}

/** With a line map, the anchors of lines that the undo does not touch keep working. */
function withHunks(change: FileChange): FileChange {
  if (change.kind !== "modify") return change;
  return { ...change, hunks: diffHunks(change.before.document.lines, change.after.document.lines) };
}

function newFoldersOf(step: UndoStep): string[] {
  const { newFolder } = step;
  const folders = foldersUpFrom(dirname(step.kind === "move" ? step.to : step.real));
  return folders.filter((folder) => newFolder && isAtOrUnder(newFolder, folder));
}
