import { chmod, lstat, mkdir, readFile, rm, rmdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { readTreeFile, SYMLINK_MODE, type TreeChange, type TreeEntry } from "pi-workbench-core/git";
import { saveFile } from "../store/files.ts";
import { type AgentEdits, isPlainFile } from "./checkpoint.ts";
import { applyChange } from "./merge-text.ts";

type EditSide = "before" | "after";

/** Puts any choice of the agent's edits in the working tree, with the user's exact bytes and modes for the rest. */
export class EditSwitcher {
  /** Changes made during the checks that collided with the agent's, and had to be replaced. */
  readonly rescued: { path: string; copy: string }[] = [];
  readonly #work: AgentEdits;
  readonly #root: string;
  readonly #sides = new Map<TreeChange[], EditSide>();
  /** Both sides of each file into which a change made during the checks has been merged. */
  readonly #merged = new Map<string, Record<EditSide, Buffer>>();
  readonly #lastRescued = new Map<string, Buffer>();

  constructor(work: AgentEdits) {
    this.#work = work;
    this.#root = work.before.snapshot.root;
  }

  async keepOnly(kept: TreeChange[][]): Promise<void> {
    for (const edit of this.#work.edits) {
      await this.#switch(edit, kept.includes(edit) ? "after" : "before");
    }
  }

  /** The last switch. A check that formats code may have rewritten what was restored, so that is restored again. */
  async finishWith(kept: TreeChange[][]): Promise<void> {
    await this.keepOnly(kept);
    for (const change of this.#work.edits.filter((edit) => !kept.includes(edit)).flat()) {
      if (!change.before) continue;
      await this.#preserve(change, "before");
      await this.#write(change.path, change.before, "before");
    }
  }

  async #switch(edit: TreeChange[], side: EditSide): Promise<void> {
    const current = this.#sides.get(edit) ?? "after";
    if (side === current) return;
    for (const change of edit) await this.#preserve(change, current);
    // Removals come first, since a file may be in the way of a folder.
    for (const change of edit) if (!change[side]) await this.#remove(change.path);
    for (const change of edit) {
      const entry = change[side];
      if (entry) await this.#write(change.path, entry, side);
    }
    this.#sides.set(edit, side);
  }

  /** Keeps what the user or the check wrote to a file: in the file where that is possible, and otherwise as a copy. */
  async #preserve(change: TreeChange, side: EditSide): Promise<void> {
    const { path } = change;
    const absolute = join(this.#root, path);
    if (!(await lstat(absolute).catch(() => undefined))?.isFile()) return;
    if (await crossesLink(this.#root, path)) return;
    const content = await readFile(absolute);
    const expected = change[side] && (await this.#content(path, side));
    if (expected?.equals(content)) return;
    if (expected && isPlainFile(change.before) && isPlainFile(change.after)) {
      const other = await this.#content(path, side === "before" ? "after" : "before");
      const merged = await applyChange(
        other,
        { from: expected, to: content },
        this.#work.after.snapshot.objectDirectory,
      );
      if (merged) {
        this.#merged.set(path, { before: merged, after: merged, [side]: content });
        return;
      }
    }
    if (this.#lastRescued.get(path)?.equals(content)) return;
    this.#lastRescued.set(path, content);
    this.rescued.push({ path, copy: await saveFile(content, "rescued") });
  }

  async #content(path: string, side: EditSide): Promise<Buffer> {
    return this.#merged.get(path)?.[side] ?? readTreeFile(this.#work[side].snapshot, path);
  }

  async #remove(path: string): Promise<void> {
    // Through a link that has taken a folder's place, the path names some other file.
    if (await crossesLink(this.#root, path)) return;
    await rm(join(this.#root, path), { force: true });
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
      if (this.#work.before.folders.some((own) => `${folder}/`.startsWith(own))) return;
      // This fails, as it should, on a folder that still holds something.
      await rmdir(join(this.#root, folder)).catch(() => {});
    }
  }

  async #write(path: string, { mode }: TreeEntry, side: EditSide): Promise<void> {
    const absolute = join(this.#root, path);
    if (await crossesLink(this.#root, path)) throw new Error(`A link has taken the place of a folder of ${path}.`);
    const content = await this.#content(path, side);
    const present = await lstat(absolute).catch(() => undefined);
    // A file is rewritten in place, which keeps its owner and its hard links.
    if (present?.isFile() && mode !== SYMLINK_MODE) await chmod(absolute, present.mode | 0o200).catch(() => {});
    else if (present) await (present.isDirectory() ? rmdir(absolute) : rm(absolute));
    await mkdir(dirname(absolute), { recursive: true });
    if (mode === SYMLINK_MODE) return symlink(content, absolute);
    const bits = this.#work[side].permissions.get(path) ?? Number.parseInt(mode.slice(-3), 8);
    await writeFile(absolute, content, { mode: bits });
    if (((await lstat(absolute)).mode & 0o7777) !== bits) await chmod(absolute, bits);
  }
}

/** Whether a link stands where one of the path's folders was, so that the path now opens some other file. */
export async function crossesLink(root: string, path: string): Promise<boolean> {
  const folders = [...path.matchAll(/\//g)].map(({ index }) =>
    lstat(join(root, path.slice(0, index))).catch(() => undefined),
  );
  return (await Promise.all(folders)).some((stats) => stats?.isSymbolicLink());
}
