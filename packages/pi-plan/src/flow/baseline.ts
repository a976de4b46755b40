// A flow's record of the working tree as it began. It is not in the temporary directory, so that it survives a reboot.
import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { captureTree, changedFiles } from "pi-workbench-core/git";
import type { TreeSnapshot } from "pi-workbench-core/protocol";
import { removeIfKilled } from "pi-workbench-core/scratch";
import { storageFolder } from "../state.ts";

type StoredBaseline = Pick<TreeSnapshot, "objectDirectory">;

/** By folder, what calls off its removal at Pi's next start. */
const provisional = new Map<string, () => void>();

/** Until `keepBaseline`, nothing could resume from it, so it does not outlive this Pi. */
export async function takeBaseline(root: string, signal: AbortSignal): Promise<TreeSnapshot> {
  const objectDirectory = join(storageFolder("baselines"), randomUUID());
  makeProvisional({ objectDirectory });
  try {
    return await captureBeside({ root, objectDirectory }, signal);
  } catch (error) {
    await discardBaseline({ objectDirectory });
    throw error;
  }
}

/** The working tree as it is now, in a form that can be compared with the baseline. */
export function captureBeside(
  { root, objectDirectory }: Pick<TreeSnapshot, "root" | "objectDirectory">,
  signal: AbortSignal,
): Promise<TreeSnapshot> {
  return captureTree(root, objectDirectory, { signal, skipHuge: true });
}

export async function changedPaths(from: TreeSnapshot, to: TreeSnapshot, signal: AbortSignal): Promise<string[]> {
  if (from.tree === to.tree) return [];
  return (await changedFiles(from, to, { signal })).map(({ path }) => path);
}

export function makeProvisional({ objectDirectory }: StoredBaseline): void {
  if (isOurs(objectDirectory)) provisional.set(objectDirectory, removeIfKilled(objectDirectory));
}

export function keepBaseline({ objectDirectory }: StoredBaseline): void {
  provisional.get(objectDirectory)?.();
  provisional.delete(objectDirectory);
}

export async function discardBaseline({ objectDirectory }: StoredBaseline): Promise<void> {
  if (!isOurs(objectDirectory)) return;
  await rm(objectDirectory, { recursive: true, force: true, maxRetries: 3 });
  keepBaseline({ objectDirectory });
}

// The path comes from a session file, which may have been made elsewhere.
function isOurs(objectDirectory: string): boolean {
  return dirname(resolve(objectDirectory)) === resolve(storageFolder("baselines"));
}
