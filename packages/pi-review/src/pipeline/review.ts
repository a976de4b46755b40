import type { EventBus } from "@earendil-works/pi-coding-agent";
import { ask } from "pi-workbench-core/protocol";
import type { Agents } from "../agents/agents.ts";
import { numbered, type Unnumbered } from "../findings/finding.ts";
import { costOf, type Draft } from "../findings/report.ts";
import type { Effort } from "../findings/schemas.ts";
import type { Chunk } from "../scope/chunks.ts";
import type { ReviewScope } from "../scope/scope.ts";
import { describeChange } from "./briefing.ts";
import { locateClaims } from "./claims.ts";
import { harderThinking, RECIPES } from "./effort.ts";
import { find, type Hunt, huntAgain } from "./find.ts";
import { verify } from "./verify.ts";

export interface ReviewOptions {
  effort: Effort;
  /** Gives each finding a vote even at `low`, since only confirmed findings are fixed. */
  mustVerify?: boolean;
}

/** Find, locate, verify. Throws only when the agents are cancelled. */
export async function review(
  events: EventBus,
  agents: Agents,
  scope: ReviewScope,
  { effort, mustVerify }: ReviewOptions,
): Promise<Draft> {
  const { finderOf, secondHunt, thinksHarder, votes: usualVotes } = RECIPES[effort];
  const { cwd } = agents.setting;
  const thinking = thinksHarder ? harderThinking(agents.setting.thinking) : undefined;
  const votes = usualVotes || (mustVerify ? 1 : 0);
  const hunt: Hunt = { agents, scope, thinking, skill: "code-review", isVerified: votes > 0 };

  const [results, staticEvidence] = await Promise.all([
    find(hunt, finderOf),
    analyse(events, scope, agents.setting.signal),
  ]);
  if (secondHunt) results.push(...(await huntAgain(hunt, (await locateClaims(scope, results, cwd)).findings)));
  agents.setting.signal.throwIfAborted();
  const located = await locateClaims(scope, results, cwd);

  const judge = async (finding: Unnumbered): Promise<Unnumbered> => {
    if (votes === 0) return finding;
    const shared = describeChange(scope, chunkAround(scope, finding), cwd);
    return { ...finding, ...(await verify(agents, finding, { votes, shared, thinking })) };
  };
  const findings = numbered(await Promise.all(located.findings.map(judge)));
  agents.setting.signal.throwIfAborted();
  const cost = costOf(agents.usage, agents.size);
  return { level: effort, root: scope.root, scope: scope.description, ...located, findings, staticEvidence, cost };
}

/** The chunk that shows the finding's line, or else its file. Any will do for a file that did not change. */
function chunkAround({ chunks }: ReviewScope, { file, line }: Unnumbered): Chunk {
  const candidates = chunks.filter(({ files }) => files.includes(file));
  const numberedLine = `\n${String(line).padStart(5)} `;
  return candidates.find(({ text }) => text.includes(numberedLine)) ?? candidates[0] ?? (chunks[0] as Chunk);
}

/** What a static analyser, if one is installed, says that the change introduced. */
async function analyse(
  events: EventBus,
  { root, analysis }: ReviewScope,
  signal: AbortSignal,
): Promise<Draft["staticEvidence"]> {
  if (!analysis) return undefined;
  const reply = await ask(events, "staticFindings", { cwd: root, base: analysis.base, signal });
  if (reply.status === "absent") return undefined;
  if (reply.status === "answered") {
    return { ...reply.value, findings: reply.value.findings.filter(({ file }) => analysis.covers(file)) };
  }
  const reason = reply.status === "failed" ? reply.reason : "its version does not match pi-review's; update both";
  return { source: "pi-fallow", findings: [], degraded: [`The analysis did not run: ${reason}`] };
}
