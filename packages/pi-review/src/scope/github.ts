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

type PullAddress = Pick<PullRequest, "host" | "repository" | "number">;

/** The parts of GitHub's REST answers that are read. */
interface RestPull {
  title?: string;
  body?: string | null;
  base?: { ref?: string; sha?: string };
  head?: { sha?: string };
}

interface RestRefusal {
  message?: string;
  errors?: (string | { message?: string })[];
}

/** GitHub was reached, and refused the request. */
export class GitHubRefusal extends Error {
  readonly status: number;

  constructor(status: number, reason: string) {
    super(`GitHub answered ${status}: ${reason}`);
    this.status = status;
  }
}

const NETWORK_TIMEOUT_MS = 120_000;
const COMMIT_ID = /^[0-9a-f]{40,64}$/;

/** The pull request that `selector`, a number or an address, names; without one, that of the CI job or the branch. */
export async function findPullRequest(
  root: string,
  selector: string | undefined,
  signal?: AbortSignal,
): Promise<PullRequest> {
  // GitHub Actions checks out a detached HEAD, for which gh finds nothing.
  const wanted = selector ?? /^refs\/pull\/(\d+)\//.exec(process.env.GITHUB_REF ?? "")?.[1];
  // Only the address is asked for, since `pr view` has no base commit before gh 2.63.
  const view = await gh(root, ["pr", "view", "--json", "url"].concat(wanted ?? []), { signal });
  const url = parseObject<{ url: string }>(view).url ?? "";
  const [, host, repository, number] = /^https?:\/\/([^/]+)\/([^/]+\/[^/]+)\/pull\/(\d+)/.exec(url) ?? [];
  if (!host || !repository) throw new Error(`gh did not name a pull request: ${oneLine(view, 200)}`);

  const address = { host, repository, number: Number(number) };
  const answer = await gh(root, apiArguments(address, ""), { signal });
  const { title = "", body, base, head } = parseObject<RestPull>(answer);
  const baseRefOid = base?.sha ?? "";
  const headRefOid = head?.sha ?? "";
  if (!base?.ref || !COMMIT_ID.test(baseRefOid) || !COMMIT_ID.test(headRefOid)) {
    throw new Error(`GitHub did not describe ${url}: ${oneLine(answer, 200)}`);
  }
  return { ...address, url, title, body: body ?? "", baseRefName: base.ref, baseRefOid, headRefOid };
}

/** Every review and inline comment of a pull request, as GitHub's JSON text. */
export async function readReviews(root: string, pull: PullRequest, signal: AbortSignal): Promise<string> {
  const read = (resource: string): Promise<string> =>
    gh(root, [...apiArguments(pull, resource), "--paginate"], { signal });
  return (await read("/comments")) + (await read("/reviews"));
}

export async function createReview(
  root: string,
  pull: PullRequest,
  review: object,
  signal: AbortSignal,
): Promise<void> {
  const flags = ["--method", "POST", "--include", "--input", "-"];
  await gh(root, [...apiArguments(pull, "/reviews"), ...flags], { input: JSON.stringify(review), signal });
}

function apiArguments({ host, repository, number }: PullAddress, resource: string): string[] {
  return ["api", `repos/${repository}/pulls/${number}${resource}`, "--hostname", host];
}

/** The output of the GitHub CLI. Throws an error that says what went wrong. */
async function gh(root: string, args: string[], options: { input?: string; signal?: AbortSignal }): Promise<string> {
  const plainOutput = { NO_COLOR: "1", CLICOLOR_FORCE: "0", GH_FORCE_TTY: undefined };
  const { outcome, stdout, stderr } = await runProcess("gh", args, {
    ...options,
    cwd: root,
    env: { ...process.env, ...plainOutput, GH_PROMPT_DISABLED: "1" },
    timeoutMs: NETWORK_TIMEOUT_MS,
  });
  if (succeeded(outcome)) return stdout;
  options.signal?.throwIfAborted();
  if (outcome.kind === "not-found") {
    throw new Error("The GitHub CLI, gh, was not found on PATH. Install it and log in.");
  }
  const complaint = oneLine(stderr.trim().replace(/\s+/g, " "), 500);
  // With `--include`, standard output holds the status line, the headers and then GitHub's reason.
  const [, status, body = ""] = /^HTTP\/\S+ ([45]\d\d).*?\n\r?\n(.*)/s.exec(stdout) ?? [];
  if (status) throw new GitHubRefusal(Number(status), reasonIn(body) || complaint);
  throw new Error(`${describeOutcome("gh", outcome)}: ${complaint}`);
}

function reasonIn(body: string): string {
  const { message, errors = [] } = parseObject<RestRefusal>(body);
  const causes = errors.map((error) => (typeof error === "string" ? error : (error.message ?? JSON.stringify(error))));
  return oneLine([message, ...causes].filter(Boolean).join("; "), 500);
}

function parseObject<T>(text: string): Partial<T> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    // The caller quotes the text, which says more than the parser would.
    return {};
  }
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
