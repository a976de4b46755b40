import { chmod, lstat, mkdir, readFile, rm, rmdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { type Capture, readTreeFile, SYMLINK_MODE, type TreeChange, type TreeEntry } from "pi-workbench-core/git";
import { saveReport } from "pi-workbench-core/reports";
import { OUTPUT_TYPE } from "../session.ts";
import { type Aftermath, crossesLink } from "./checkpoint.ts";

type Side = "before" | "after";

/** Puts any choice of the agent's edits in the working tree, with the user's exact bytes and modes for the rest. */
export class Switchboard {
  /** Content that was in neither snapshot when it had to be replaced, such as a save from the user's editor. */
  readonly rescued: { path: string; copy: string }[] = [];
  readonly #aftermath: Aftermath;
  readonly #root: string;
  readonly #sides = new Map<TreeChange[], Side>();
  readonly #lastRescued = new Map<string, Buffer>();

  constructor(aftermath: Aftermath) {
    this.#aftermath = aftermath;
    this.#root = aftermath.before.snapshot.root;
  }

  async keepOnly(kept: TreeChange[][]): Promise<void> {
    for (const edit of this.#aftermath.edits) {
      const side = kept.includes(edit) ? "after" : "before";
      const current = this.#sides.get(edit) ?? "after";
      if (side === current) continue;
      for (const change of edit) await this.#rescue(change, current);
      // Removals come first, since a file may be in the way of a folder.
      for (const change of edit) if (!change[side]) await this.#remove(change.path);
      for (const change of edit) {
        const entry = change[side];
        if (entry) await this.#write(change.path, entry, this.#aftermath[side]);
      }
      this.#sides.set(edit, side);
    }
  }

  /** The last switch. A check that formats code may have rewritten what was restored, so that is restored again. */
  async finishWith(kept: TreeChange[][]): Promise<void> {
    await this.keepOnly(kept);
    for (const change of this.#aftermath.edits.filter((edit) => !kept.includes(edit)).flat()) {
      if (!change.before) continue;
      await this.#rescue(change, "before");
      await this.#write(change.path, change.before, this.#aftermath.before);
    }
  }

  async #rescue(change: TreeChange, side: Side): Promise<void> {
    const { path } = change;
    const absolute = join(this.#root, path);
    if (!(await lstat(absolute).catch(() => undefined))?.isFile()) return;
    if (await crossesLink(this.#root, path)) return;
    const content = await readFile(absolute);
    if (change[side] && content.equals(await readTreeFile(this.#aftermath[side].snapshot, path))) return;
    if (this.#lastRescued.get(path)?.equals(content)) return;
    this.#lastRescued.set(path, content);
    this.rescued.push({ path, copy: (await saveReport(OUTPUT_TYPE, content, "rescued")).path });
  }

  async #remove(path: string): Promise<void> {
    await rm(join(this.#root, path), { force: true });
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
      if (this.#aftermath.before.folders.some((own) => `${folder}/`.startsWith(own))) return;
      // This fails, as it should, on a folder that still holds something.
      await rmdir(join(this.#root, folder)).catch(() => {});
    }
  }

  async #write(path: string, { mode }: TreeEntry, { snapshot, permissions }: Capture): Promise<void> {
    const absolute = join(this.#root, path);
    const content = await readTreeFile(snapshot, path);
    const present = await lstat(absolute).catch(() => undefined);
    // A file is rewritten in place, which keeps its owner and its hard links.
    if (present?.isFile() && mode !== SYMLINK_MODE) await chmod(absolute, present.mode | 0o200).catch(() => {});
    else if (present) await (present.isDirectory() ? rmdir(absolute) : rm(absolute));
    await mkdir(dirname(absolute), { recursive: true });
    if (mode === SYMLINK_MODE) return symlink(content, absolute);
    const bits = permissions.get(path) ?? Number.parseInt(mode.slice(-3), 8);
    await writeFile(absolute, content, { mode: bits });
    if (((await lstat(absolute)).mode & 0o7777) !== bits) await chmod(absolute, bits);
  }
}
