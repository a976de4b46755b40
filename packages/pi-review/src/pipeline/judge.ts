import type { Agents } from "../agents/agents.ts";
import { type Dismissal, disputedDismissals } from "../findings/dismissal.ts";
import { type Ballot, byAttention, type Unnumbered } from "../findings/finding.ts";
import { isReproduced, type Proof } from "../findings/proof.ts";
import { SEVERITIES } from "../findings/schemas.ts";
import type { Chunk } from "../scope/chunks.ts";
import type { ReviewScope } from "../scope/scope.ts";
import { digestOf } from "../store/memory.ts";
import type { FinishedWork } from "../store/record.ts";
import { describeChange, section } from "./briefing.ts";
import { Attempts, type Prover } from "./prove.ts";
import { readInstructions } from "./skills.ts";
import { verify } from "./verify.ts";

export interface Court {
  agents: Agents;
  /** The diff that verifiers are shown. */
  shown: ReviewScope;
  votes: 1 | 3;
  thinking?: string;
  prover?: Prover;
  /** What the implementer said of the findings that are still open. */
  objection?: string;
  dismissals: Dismissal[];
  /** The most agents that the whole review may start. */
  ceiling?: number;
  finished: FinishedWork;
}

type Judgement = FinishedWork["judgements"][string];

/** Puts findings to the vote, the gravest first up to the ceiling. Maps each to its judged self. */
export async function judgeAll(court: Court, findings: Unnumbered[]): Promise<Map<Unnumbered, Unnumbered>> {
  const { agents, finished, prover } = court;
  let allowance = (court.ceiling ?? Number.POSITIVE_INFINITY) - agents.size;
  const take = (count: number): boolean => {
    if (allowance < count) return false;
    allowance -= count;
    return true;
  };
  const unjudged = (finding: Unnumbered, reason: string): Unnumbered => {
    const proof = prover && !isReproduced(finding) ? { status: "not-run" as const, reason } : finding.proof;
    return { ...finding, verdict: "unverified", votes: undefined, proof };
  };

  const judgeOne = async (finding: Unnumbered): Promise<Unnumbered> => {
    const key = digestOf([finding.file, finding.line, finding.title, court.votes, prover?.status, court.objection]);
    const known = finished.judgements[key];
    if (!known && !take(Math.min(court.votes, 2))) {
      return { ...unjudged(finding, "the ceiling on agents was reached"), isPastCeiling: true };
    }
    const judgement = known ?? (await judge(court, finding, () => take(1)));
    const hasFailedVote = judgement.votes?.some(({ verdict }) => verdict === "failed");
    if (hasFailedVote && agents.setting.signal.aborted) return unjudged(finding, "the review was cancelled");
    if (!hasFailedVote) finished.judgements[key] = judgement;
    agents.showFinding(finding.title, isReproduced(judgement) ? "reproduced" : judgement.verdict);
    return { ...finding, ...judgement };
  };
  const judged = findings.toSorted(byGravity).map(async (finding) => [finding, await judgeOne(finding)] as const);
  return new Map(await Promise.all(judged));
}

function byGravity(first: Unnumbered, second: Unnumbered): number {
  return SEVERITIES.indexOf(first.severity) - SEVERITIES.indexOf(second.severity) || byAttention(first, second);
}

async function judge(court: Court, finding: Unnumbered, mayBreakTie: () => boolean): Promise<Judgement> {
  const { agents, shown, votes, thinking, prover } = court;
  const attempts = prover?.status === "ready" ? new Attempts(prover.runTrials, finding.proof) : undefined;
  const disputed = finding.repeats === undefined ? disputedDismissals(finding, court.dismissals) : [];
  const vote = await verify(agents, finding, {
    votes,
    thinking,
    mayBreakTie,
    shared: describeChange(shown, chunkAround(shown, finding), agents.setting.cwd),
    background: [...(await backgroundOf(finding, court.objection)), ...(await questionOn(disputed))],
    proving: attempts && { tool: attempts.tool, instructions: await provingInstructions(finding) },
  });
  const proof = proofAfter(finding, prover, attempts);
  // A defect is not gone while the test that showed it still does. An objection may argue that the test is wrong.
  const isStillShown = finding.history === "still-open" && isReproduced(finding) && !finding.proof?.isEarlier;
  const isOverruled = vote.verdict === "refuted" && isStillShown && attempts !== undefined && !court.objection;
  const verdict = isOverruled ? "plausible" : vote.verdict;
  return { ...vote, verdict, proof, repeats: repeatedBy(vote.votes, disputed) ?? finding.repeats };
}

/** A test that has reproduced the finding is never given up for none. */
function proofAfter(
  finding: Unnumbered,
  prover: Prover | undefined,
  attempts: Attempts | undefined,
): Proof | undefined {
  if (!prover || (isReproduced(finding) && !attempts?.proof.test)) return finding.proof;
  return prover.status === "unavailable" ? { status: "not-run", reason: prover.reason } : attempts?.proof;
}

async function questionOn(disputed: Dismissal[]): Promise<string[]> {
  if (disputed.length === 0) return [];
  const accounts = disputed.map(({ title, scenario, fix }) => JSON.stringify({ title, scenario, fix }));
  return [await readInstructions("code-review", "dismissed"), ...section("dismissed", accounts.join("\n"))];
}

/** A finding is hidden only if every verifier who answered names the same dismissal. */
function repeatedBy(ballots: Ballot[], disputed: Dismissal[]): Unnumbered["repeats"] {
  const answers = ballots.flatMap(({ repeats }) => repeats?.trim() ?? []);
  if (answers.length === 0 || disputed.length === 0) return undefined;
  return disputed.find(({ title }) => answers.every((answer) => answer === title.trim()))?.title ?? false;
}

async function backgroundOf({ history }: Unnumbered, objection: string | undefined): Promise<string[]> {
  if (history !== "still-open") return [];
  return [await readInstructions("code-review", "recheck"), ...section("implementer_says", objection)];
}

async function provingInstructions({ proof }: Unnumbered): Promise<string[]> {
  const result = proof?.isEarlier
    ? "It reproduced the claim before the code changed."
    : `On this code, ${proof?.reason}.`;
  const earlier = proof?.test && `${JSON.stringify(proof.test)}\n${result}`;
  return [await readInstructions("code-review", "prover"), ...section("earlier_test", earlier)];
}

/** The chunk that shows the finding's line, or else its file. Any will do for a file that did not change. */
function chunkAround({ chunks }: ReviewScope, { file, line }: Unnumbered): Chunk {
  const candidates = chunks.filter(({ files }) => files.includes(file));
  const numberedLine = `\n${String(line).padStart(5)} `;
  return candidates.find(({ text }) => text.includes(numberedLine)) ?? candidates[0] ?? (chunks[0] as Chunk);
}
