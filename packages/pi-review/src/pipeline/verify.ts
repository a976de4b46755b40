import type { ParentTool } from "pi-workbench-core/agents";
import type { Agents } from "../agents/agents.ts";
import type { Ballot, CitedPlace, Verdict } from "../findings/finding.ts";
import type { VerifyInput, Vote } from "../findings/schemas.ts";
import { section } from "./briefing.ts";
import { runReviewer } from "./reviewer.ts";
import { readInstructions } from "./skills.ts";

export interface VoteOptions {
  votes: 1 | 3;
  /** What the finders were told first: where the code is, and the part of the change that holds the finding. */
  shared: string;
  thinking?: string;
  /** What else every voter is told of this finding. */
  background?: string[];
  /** The first voter also gets this tool, with these words on it. */
  proving?: { tool: ParentTool; instructions: string[] };
  /** Asked before a third vote is paid for. */
  mayBreakTie?(): boolean;
}

/** Has agents that know nothing of each other try to refute a finding. */
export async function verify(
  agents: Agents,
  finding: VerifyInput["findings"][number] & CitedPlace,
  { votes, shared, thinking, background = [], proving, mayBreakTie = () => true }: VoteOptions,
): Promise<{ verdict: Verdict; votes: Ballot[] }> {
  const { title, file, line, scenario, evidence, deleted, excerpt } = finding;
  const code = excerpt.lines.map((text, index) => `${excerpt.firstLine + index} ${text}`).join("\n");
  const common = [
    await readInstructions("code-review", "verifier"),
    ...section("claim", JSON.stringify({ title, file, line, scenario, evidence }, null, 2)),
    ...section(deleted ? "cited_code_from_the_deleted_file" : "cited_code", code),
    ...background,
  ];
  const cast = async (voter: number): Promise<Ballot> => {
    const own = voter === 1 ? proving : undefined;
    const result = await runReviewer(agents, {
      role: "verifier",
      label: `verify ${file}:${line}${votes > 1 ? `, vote ${voter}` : ""}`,
      shared,
      instructions: [...common, ...(own?.instructions ?? [])],
      thinking,
      parentTool: own?.tool,
    });
    if (result.status !== "done") return { verdict: "failed", reason: result.reason };
    const { verdict, reason, repeats } = result.answers.at(-1) as Vote;
    return { verdict, reason, repeats };
  };

  const ballots = await Promise.all(votes === 1 ? [cast(1)] : [cast(1), cast(2)]);
  const isTied = votes === 3 && ballots[0]?.verdict !== ballots[1]?.verdict;
  if (isTied && mayBreakTie()) ballots.push(await cast(3));
  return { verdict: tally(ballots), votes: ballots };
}

/** The majority's verdict. Opinions that all differ make a finding plausible; a failed vote is no opinion. */
function tally(ballots: Ballot[]): Verdict {
  const opinions = ballots.flatMap(({ verdict }) => (verdict === "failed" ? [] : [verdict]));
  const majority = opinions.find(
    (opinion) => opinions.filter((other) => other === opinion).length > ballots.length / 2,
  );
  return majority ?? (opinions.length === ballots.length ? "plausible" : "unverified");
}
