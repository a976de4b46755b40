import { realpath } from "node:fs/promises";
import { changedFiles, type TreeChange } from "pi-workbench-core/git";
import { displayPath, isInside } from "pi-workbench-core/host";
import type { IrreversibleEdit } from "../findings/report.ts";
import { withUserChanges } from "./baseline.ts";
import {
  type AgentEdits,
  type Checkpoint,
  editsBetween,
  nextCheckpoint,
  pathsOf,
  whyIrreversible,
} from "./checkpoint.ts";

/** Told the baseline whenever it moves. `edited` is absent while a call runs, which may change any file. */
type BaselineListener = (baseline: Checkpoint, edited?: string[]) => Promise<void>;

interface EndedCall {
  file?: string;
  failed: boolean;
}

/** Tells the agent's edits from the user's, by looking at the working tree before and after each call that can write. */
export class EditTracker {
  #baseline: Checkpoint;
  #latest: Checkpoint;
  readonly #onBaseline: BaselineListener | undefined;
  readonly #irreversible = new Map<string, IrreversibleEdit>();
  /** The calls that are running, each with the one file that it writes, if that is known. */
  readonly #running = new Map<string, string | undefined>();
  /** The same for those that have ended since the latest checkpoint. */
  readonly #ended: EndedCall[] = [];
  #queue = Promise.resolve();

  constructor(start: Checkpoint, onBaseline?: BaselineListener) {
    this.#baseline = start;
    this.#latest = start;
    this.#onBaseline = onBaseline;
  }

  get baseline(): Checkpoint {
    return this.#baseline;
  }

  /** `file` is absolute. After one failure every step rejects, so that no later call runs unwatched. */
  callBegins(id: string, file?: string): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#running.size === 0) {
        await this.#look();
        await this.#onBaseline?.(this.#baseline);
      }
      this.#running.set(id, file);
    });
  }

  callEnds(id: string, { failed = false } = {}): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.#running.has(id)) return;
      const file = this.#running.get(id);
      this.#running.delete(id);
      // A file that is not there after it was written was not the one meant.
      const written = file && (await realpath(file).catch(() => undefined));
      if (written || !file || !failed) this.#ended.push({ file: written, failed });
      if (this.#running.size > 0) return;
      await this.#look();
      const edits = await changedFiles(this.#baseline.snapshot, this.#latest.snapshot);
      await this.#onBaseline?.(this.#baseline, pathsOf([edits]));
    });
  }

  async finish(): Promise<AgentEdits> {
    await this.#queue;
    for (const id of this.#running.keys()) await this.callEnds(id);
    await this.#look();
    const found = await editsBetween(this.#baseline, this.#latest);
    await this.#onBaseline?.(this.#baseline, pathsOf(found.edits));
    return { ...found, irreversible: [...this.#irreversible.values()] };
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(step);
    return this.#queue;
  }

  /** Takes a checkpoint, and gives each change since the last one to the calls that have ended, or else to the user. */
  async #look(): Promise<void> {
    const from = this.#latest;
    const to = await nextCheckpoint(from, this.#baseline);
    const { root } = to.snapshot;
    const calls = this.#ended.splice(0);
    const isAgents = (path: string): boolean => calls.some(({ file }) => !file || displayPath(root, file) === path);

    const byUser: TreeChange[] = [];
    for (const change of await changedFiles(from.snapshot, to.snapshot)) {
      const { path } = change;
      const reason = whyIrreversible(change, to);
      if (isAgents(path) && reason) this.#irreversible.set(path, { path, reason });
      if (!isAgents(path) && !reason) byUser.push(change);
    }
    for (const path of unseenWrites(calls, to)) this.#irreversible.set(path, { path, reason: "unwatched" });

    const { baseline, collisions } = await withUserChanges(this.#baseline, { from, to, changes: byUser });
    for (const edit of collisions) if (!this.#irreversible.has(edit.path)) this.#irreversible.set(edit.path, edit);
    const newFolders = calls.length > 0 ? [] : to.folders.filter((path) => !from.folders.includes(path));
    const newPermissions = [...to.permissions].filter(
      ([path, bits]) => bits !== from.permissions.get(path) && !isAgents(path),
    );
    this.#baseline = {
      ...baseline,
      permissions: new Map([...baseline.permissions, ...newPermissions]),
      ignored: [...new Set([...baseline.ignored, ...to.ignored])],
      folders: [...baseline.folders, ...newFolders],
    };
    this.#latest = to;
  }
}

/** The files of the working tree that calls wrote and that a checkpoint does not hold, such as ignored ones. */
function unseenWrites(calls: EndedCall[], { snapshot: { root }, permissions }: Checkpoint): string[] {
  const files = calls.flatMap(({ file, failed }) => (file && !failed && isInside(root, file) ? file : []));
  return files.map((file) => displayPath(root, file)).filter((path) => !permissions.has(path));
}
