import type { AnswerTool } from "pi-workbench-core/agents";
import type { Team } from "../agents/team.ts";
import type { Ballot, Verdict } from "../report/report.ts";
import type { Location } from "../scope/code.ts";
import { readInstructions } from "../skills.ts";
import { type VerifyInput, type Vote, voteAnswer } from "../tools/schemas.ts";
import { section, whereToRead } from "./briefing.ts";

export interface VerifyOptions {
  votes: 1 | 3;
  /** Where the code can be read. */
  directory: string;
  /** The part of the change that the finding is about. */
  diff?: string;
  intent?: string;
  thinking?: string;
}

const SUBMIT_VERDICT: AnswerTool = {
  name: "submit_verdict",
  description: "Give your verdict on the claim. This ends your work.",
  parameters: voteAnswer,
};

/** Has agents that know nothing of each other try to refute a finding. */
export async function verify(
  team: Team,
  finding: VerifyInput["findings"][number] & Location,
  { votes, directory, diff, intent, thinking }: VerifyOptions,
): Promise<{ verdict: Verdict; votes: Ballot[] }> {
  const { title, file, line, scenario, evidence, deleted, excerpt } = finding;
  const code = excerpt.lines.map((text, index) => `${excerpt.firstLine + index} ${text}`).join("\n");
  const prompt = [
    await readInstructions("code-review", "verifier"),
    whereToRead(directory, team.parent.cwd),
    ...section("claim", JSON.stringify({ title, file, line, scenario, evidence }, null, 2)),
    ...section(deleted ? "cited_code_from_the_deleted_file" : "cited_code", code),
    ...section("intent", intent),
    ...section("diff", diff),
    `Finish by calling ${SUBMIT_VERDICT.name}.`,
  ].join("\n\n");
  const cast = async (voter: number): Promise<Ballot> => {
    const label = `verify ${file}:${line}${votes > 1 ? `, vote ${voter}` : ""}`;
    const result = await team.run(label, { prompt, thinking, tools: team.readOnlyTools, answerTool: SUBMIT_VERDICT });
    if (result.status !== "done") return { verdict: "failed", reason: result.reason };
    const { verdict, reason } = result.answers.at(-1) as Vote;
    return { verdict, reason };
  };

  const ballots = await Promise.all(votes === 1 ? [cast(1)] : [cast(1), cast(2)]);
  if (votes === 3 && ballots[0]?.verdict !== ballots[1]?.verdict) ballots.push(await cast(3));
  return { verdict: tally(ballots), votes: ballots };
}

/** The majority's verdict. Three different opinions make a finding plausible; a failed vote is no opinion. */
export function tally(ballots: Pick<Ballot, "verdict">[]): Verdict {
  const opinions = ballots.flatMap(({ verdict }) => (verdict === "failed" ? [] : [verdict]));
  const majority = opinions.find(
    (opinion) => opinions.filter((other) => other === opinion).length > ballots.length / 2,
  );
  return majority ?? (opinions.length === ballots.length ? "plausible" : "unverified");
}
