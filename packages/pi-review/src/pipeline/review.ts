import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { ask } from "pi-workbench-core/protocol";
import type { Team } from "../agents/team.ts";
import { costOf, type Draft, numbered, type Unnumbered } from "../report/report.ts";
import type { Chunk } from "../scope/chunks.ts";
import type { Scope } from "../scope/scope.ts";
import { describeChange } from "./briefing.ts";
import { check } from "./check.ts";
import { type Effort, harderThinking, RECIPES } from "./effort.ts";
import { find, huntAgain, type Search } from "./find.ts";
import { verify } from "./verify.ts";

export interface ReviewOptions {
  effort: Effort;
  /** Gives each finding a vote even at `low`, since only confirmed findings are fixed. */
  mustVerify?: boolean;
}

/** Find, check, verify. Throws only when the team is cancelled. */
export async function review(
  pi: ExtensionAPI,
  team: Team,
  scope: Scope,
  { effort, mustVerify }: ReviewOptions,
): Promise<Draft> {
  const { finderOf, secondHunt, thinksHarder, votes: usualVotes } = RECIPES[effort];
  const { cwd } = team.parent;
  const thinking = thinksHarder ? harderThinking(team.parent.thinking) : undefined;
  const votes = usualVotes || (mustVerify ? 1 : 0);
  const search: Search = { team, scope, thinking, skill: "code-review", isVerified: votes > 0 };

  const [results, staticEvidence] = await Promise.all([find(search, finderOf), analyse(pi, scope, team.signal)]);
  if (secondHunt) results.push(...(await huntAgain(search, (await check(scope, results, cwd)).findings)));
  team.signal.throwIfAborted();
  const checked = await check(scope, results, cwd);

  const judge = async (finding: Unnumbered): Promise<Unnumbered> => {
    if (votes === 0) return finding;
    const shared = describeChange(scope, chunkAround(scope, finding), cwd);
    return { ...finding, ...(await verify(team, finding, { votes, shared, thinking })) };
  };
  const findings = numbered(await Promise.all(checked.findings.map(judge)));
  team.signal.throwIfAborted();
  const cost = costOf(team.usage, team.size);
  return { level: effort, root: scope.root, scope: scope.description, ...checked, findings, staticEvidence, cost };
}

/** The chunk that shows the finding's line, or else its file. Any will do for a file that did not change. */
function chunkAround({ chunks }: Scope, { file, line }: Unnumbered): Chunk {
  const candidates = chunks.filter(({ files }) => files.includes(file));
  const numberedLine = `\n${String(line).padStart(5)} `;
  return candidates.find(({ text }) => text.includes(numberedLine)) ?? candidates[0] ?? (chunks[0] as Chunk);
}

/** What a static analyser, if one is installed, says that the change introduced. */
async function analyse(
  pi: ExtensionAPI,
  { root, analysis }: Scope,
  signal: AbortSignal,
): Promise<Draft["staticEvidence"]> {
  if (!analysis) return undefined;
  const reply = await ask(pi.events, "staticFindings", { cwd: root, base: analysis.base, signal });
  if (reply.status === "absent") return undefined;
  if (reply.status === "answered") {
    return { ...reply.value, findings: reply.value.findings.filter(({ file }) => analysis.covers(file)) };
  }
  const reason = reply.status === "failed" ? reply.reason : "its version does not match pi-review's; update both";
  return { source: "pi-fallow", findings: [], degraded: [`The analysis did not run: ${reason}`] };
}
