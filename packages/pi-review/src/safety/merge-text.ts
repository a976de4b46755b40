import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runGit } from "pi-workbench-core/git";
import { succeeded } from "pi-workbench-core/process";

/** `target` with the change that turned `from` into `to`. Undefined where the two collide, or are not text. */
export async function applyChange(
  target: Buffer,
  { from, to }: { from: Buffer; to: Buffer },
  scratch: string,
): Promise<Buffer | undefined> {
  const folder = await mkdtemp(join(scratch, "merge-"));
  try {
    for (const [name, content] of Object.entries({ target, from, to })) await writeFile(join(folder, name), content);
    const { outcome } = await runGit(folder, ["merge-file", "--quiet", "target", "from", "to"]);
    return succeeded(outcome) ? await readFile(join(folder, "target")) : undefined;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
