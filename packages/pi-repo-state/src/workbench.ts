import type { WorkbenchPart } from "pi-workbench-core/protocol";
import { findByVersion, installCommand } from "pi-workbench-core/workbench";

const GIT = { name: "git", purpose: "the state of a repository", install: installCommand("git") };

export const WORKBENCH_PART: WorkbenchPart = {
  findPrograms: async (_ctx, signal) => [await findByVersion(GIT, signal)],
};
