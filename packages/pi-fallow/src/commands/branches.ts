import { BRANCH_QUERY, parseBranches } from "pi-workbench-core/git/refs";
import { gitOutput } from "pi-workbench-core/git/run";

/** What completion knows. It is filled in the background, so that typing never waits for git. */
export interface KnownProject {
  cwd: string;
  branches: readonly string[];
}

const QUERY = [...BRANCH_QUERY, "--sort=-committerdate", "--count=500", "refs/heads", "refs/remotes"];

/** Never rejects: outside a repository there is nothing to offer. */
export async function discoverBranches(project: KnownProject, signal: AbortSignal): Promise<void> {
  const output = await gitOutput(project.cwd, QUERY, { signal, timeoutMs: 10_000 }).catch(() => "");
  project.branches = parseBranches(output)
    .filter((branch) => !branch.target)
    .map((branch) => branch.name);
}
