import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { reportDirectory } from "pi-workbench-core/reports";
import { OUTPUT_TYPE } from "./session.ts";

/** Lends `work` a private folder, for snapshots and exported commits. */
export async function withScratch<T>(work: (directory: string) => Promise<T>): Promise<T> {
  const directory = await mkdtemp(join(await reportDirectory(OUTPUT_TYPE), "work-"));
  try {
    return await work(directory);
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
