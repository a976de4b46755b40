// The baseline is the working tree as it would be without the agent: the first checkpoint, plus all the user did since.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import {
  changedFiles,
  gitOutput,
  PRIVATE_INDEX,
  readTreeFile,
  type TreeChange,
  type TreeEntry,
} from "pi-workbench-core/git";
import type { TreeSnapshot } from "pi-workbench-core/protocol";
import type { IrreversibleEdit } from "../findings/report.ts";
import { saveFile } from "../store/files.ts";
import { type Checkpoint, isPlainFile } from "./checkpoint.ts";
import { applyChange } from "./merge-text.ts";

/** Changes that the user made between two checkpoints. */
export interface UserChanges {
  from: Checkpoint;
  to: Checkpoint;
  changes: TreeChange[];
}

/** Where the user changed the agent's own lines, their version is taken whole, and that edit can no longer be undone. */
export async function withUserChanges(
  baseline: Checkpoint,
  { from, to, changes }: UserChanges,
): Promise<{ baseline: Checkpoint; collisions: IrreversibleEdit[] }> {
  const collisions: IrreversibleEdit[] = [];
  if (changes.length === 0) return { baseline, collisions };
  const agentEdits = new Map((await changedFiles(baseline.snapshot, from.snapshot)).map((edit) => [edit.path, edit]));
  const entries = new Map<string, TreeEntry | undefined>();
  for (const change of changes) {
    const { path, after } = change;
    entries.set(path, after);
    const edit = agentEdits.get(path);
    // The user may have taken the agent's edit back themselves.
    if (!edit || edit.before?.id === after?.id) continue;
    const content = isPlainFile(edit.before) ? await readTreeFile(baseline.snapshot, path) : undefined;
    const merged = content && edit.before && (await mergedEntry({ ...edit.before, content }, change, { from, to }));
    if (merged) entries.set(path, merged);
    else collisions.push({ path, reason: "changed-by-user", copy: content && (await saveFile(content, "original")) });
  }
  const snapshot = { ...baseline.snapshot, tree: await treeWith(baseline.snapshot, entries) };
  return { baseline: { ...baseline, snapshot }, collisions };
}

/** A file as it was before the agent's edit, with the user's change. Undefined where the two collide. */
async function mergedEntry(
  original: TreeEntry & { content: Buffer },
  { path, before, after }: TreeChange,
  { from, to }: Omit<UserChanges, "changes">,
): Promise<TreeEntry | undefined> {
  if (!after || !isPlainFile(before) || !isPlainFile(after)) return undefined;
  const change = { from: await readTreeFile(from.snapshot, path), to: await readTreeFile(to.snapshot, path) };
  const merged = await applyChange(original.content, change, to.snapshot.objectDirectory);
  if (!merged) return undefined;
  const mode = after.mode === before?.mode ? original.mode : after.mode;
  return { mode, id: await inStore(to.snapshot, ["hash-object", "-w", "--stdin"], merged) };
}

async function treeWith(snapshot: TreeSnapshot, entries: Map<string, TreeEntry | undefined>): Promise<string> {
  const removal = { mode: "0", id: "0".repeat(snapshot.tree.length) };
  const records = [...entries].map(([path, { mode, id } = removal]) => `${mode} ${id}\t${path}\0`);
  try {
    await inStore(snapshot, ["read-tree", snapshot.tree]);
    await inStore(snapshot, ["update-index", "-z", "--index-info"], records.join(""));
    return await inStore(snapshot, ["write-tree", "--missing-ok"]);
  } finally {
    await rm(join(snapshot.objectDirectory, "index"), { force: true });
  }
}

/** Runs git on the snapshot's own objects and index, so that the repository is not written. */
async function inStore(
  { root, objectDirectory }: TreeSnapshot,
  args: string[],
  input?: string | Buffer,
): Promise<string> {
  const env = { GIT_OBJECT_DIRECTORY: objectDirectory, GIT_INDEX_FILE: join(objectDirectory, "index") };
  return (await gitOutput(root, [...PRIVATE_INDEX, ...args], { env, input })).trim();
}
