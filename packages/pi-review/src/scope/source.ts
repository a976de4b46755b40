import { basename } from "node:path";
import { dirtyPaths, gitOutput, resolveCommit, runGit } from "pi-workbench-core/git";
import type { Draft } from "../findings/report.ts";
import type { ReviewScope } from "./scope.ts";

/** Names the code that was reviewed, for a reader who is not in the repository. */
export async function sourceOf({ root, commit, pull, isLeftOut }: ReviewScope): Promise<Draft["source"]> {
  const repository = pull?.repository ?? (await repositoryName(root));
  if (commit) return { repository, commit, hasUncommittedWork: false };
  return {
    repository,
    branch: (await gitOutput(root, ["branch", "--show-current"])).trim() || undefined,
    commit: await resolveCommit(root, "HEAD"),
    hasUncommittedWork: !(await dirtyPaths(root)).every(isLeftOut),
  };
}

// Only the end of the address, since its start may hold a token.
async function repositoryName(root: string): Promise<string> {
  const { stdout } = await runGit(root, ["config", "--get", "remote.origin.url"]);
  return (
    /(?:@[^/:]+:|:\/\/[^/]+\/)(?:.*\/)?([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(stdout.trim())?.[1] ?? basename(root)
  );
}
