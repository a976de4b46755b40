import { gitOutput, mergeBase, resolveCommit, runGit } from "pi-workbench-core/git";
import { oneLine } from "pi-workbench-core/host/text";
import { describeOutcome, runProcess, succeeded } from "pi-workbench-core/process";

export interface PullRequest {
  number: number;
  url: string;
  title: string;
  body: string;
  baseRefName: string;
  baseRefOid: string;
  headRefOid: string;
  host: string;
  /** `owner/name`. */
  repository: string;
}

const FIELDS = "number,url,title,body,baseRefName,baseRefOid,headRefOid";
const NETWORK_TIMEOUT_MS = 120_000;

/** The output of the GitHub CLI. Throws an error that says what went wrong. */
export async function gh(
  root: string,
  args: string[],
  options: { input?: string; signal?: AbortSignal },
): Promise<string> {
  const env = { ...process.env, GH_PROMPT_DISABLED: "1", NO_COLOR: "1", CLICOLOR_FORCE: "0" };
  const { outcome, stdout, stderr } = await runProcess("gh", args, {
    ...options,
    cwd: root,
    env,
    timeoutMs: NETWORK_TIMEOUT_MS,
  });
  if (succeeded(outcome)) return stdout;
  if (outcome.kind === "not-found")
    throw new Error("The GitHub CLI, gh, was not found on PATH. Install it and log in.");
  throw new Error(`${describeOutcome("gh", outcome)}: ${oneLine(stderr.trim(), 500)}`);
}

/** The pull request that `selector`, a number or an address, names; without one, that of the current branch. */
export async function findPullRequest(
  root: string,
  selector: string | undefined,
  signal?: AbortSignal,
): Promise<PullRequest> {
  const output = await gh(root, ["pr", "view", ...(selector ? [selector] : []), "--json", FIELDS], { signal });
  const fields: Partial<PullRequest> = output.trimStart().startsWith("{") ? JSON.parse(output) : {};
  const [, host, repository] = /^https?:\/\/([^/]+)\/([^/]+\/[^/]+)\/pull\/\d+/.exec(fields.url ?? "") ?? [];
  const hasCommits = [fields.baseRefOid, fields.headRefOid].every((id) => /^[0-9a-f]{40,64}$/.test(id ?? ""));
  if (!host || !repository || !hasCommits)
    throw new Error(`gh did not describe a pull request: ${oneLine(output, 200)}`);
  return { ...(fields as PullRequest), host, repository };
}

/** The commit from which a pull request starts. Its commits are fetched if need be, which moves no ref. */
export async function pullRequestBase(root: string, pull: PullRequest, signal?: AbortSignal): Promise<string> {
  const wanted = [
    [pull.headRefOid, `refs/pull/${pull.number}/head`],
    [pull.baseRefOid, `refs/heads/${pull.baseRefName}`],
  ] as const;
  for (const [commit, ref] of wanted) {
    if (await resolveCommit(root, commit)) continue;
    const remote = await remoteFor(root, pull.repository);
    const flags = ["--no-tags", "--no-write-fetch-head", "--refmap=", "--no-recurse-submodules"];
    const { stderr } = await runGit(root, ["fetch", ...flags, "--", remote, ref], {
      signal,
      timeoutMs: NETWORK_TIMEOUT_MS,
    });
    if (!(await resolveCommit(root, commit))) {
      const cause = oneLine(stderr.trim(), 300);
      throw new Error(
        `Pull request #${pull.number} needs ${ref}, which could not be fetched from ${remote}. Fetch it, and try again. ${cause}`,
      );
    }
  }
  const base = await mergeBase(root, pull.baseRefOid, pull.headRefOid);
  if (base) return base;
  throw new Error(`The start of pull request #${pull.number} is not in this clone. Run git fetch --unshallow.`);
}

async function remoteFor(root: string, repository: string): Promise<string> {
  const remotes = (await gitOutput(root, ["remote", "--verbose"])).split("\n").map((line) => line.split(/\s/));
  const isOurs = (url = ""): boolean =>
    url
      .toLowerCase()
      .replace(/(?:\.git)?\/?$/, "")
      .replaceAll(":", "/")
      .endsWith(`/${repository.toLowerCase()}`);
  return remotes.find(([, url]) => isOurs(url))?.[0] ?? "origin";
}
