import type { Team } from "../agents/team.ts";
import type { Draft } from "../report/report.ts";
import type { Chunk } from "../scope/chunks.ts";
import type { Scope } from "../scope/scope.ts";
import { type Angle, readAngles, readInstructions, type Skill } from "../skills.ts";
import type { Claim } from "../tools/schemas.ts";
import { SUBMIT_FINDINGS, SUBMIT_VERDICT } from "./answers.ts";
import { describeChange, projectRules, section } from "./briefing.ts";

export type FinderResult = Draft["coverage"]["finders"][number] & { claims: Claim[]; failure?: string };

export interface Search {
  team: Team;
  scope: Scope;
  skill: Skill;
  thinking?: string;
  /** Verifiers will follow, and can read the diff from the finders' cache. */
  isVerified?: boolean;
}

/** Sends one agent to each chunk for each set of angles. */
export async function find(search: Search, finderOf: (angle: Angle) => string): Promise<FinderResult[]> {
  const finders = [...Map.groupBy(await readAngles(search.skill), finderOf)];
  const runs = search.scope.chunks.flatMap((chunk) =>
    finders.map(async ([name, angles]) => {
      const focus = [...angles.map(({ text }) => text), ...(await projectRules(search.scope.root, angles, chunk))];
      return runFinder(search, chunk, { name, angles: angles.map((angle) => angle.name), focus });
    }),
  );
  return Promise.all(runs);
}

/** Sends one more agent to each chunk, which is told what has been found. */
export async function huntAgain(search: Search, found: Claim[]): Promise<FinderResult[]> {
  const known = found.map(({ file, line, title }) => `${file}:${line} ${title}`).join("\n") || "Nothing.";
  const focus = [await readInstructions(search.skill, "second-hunt"), ...section("already_found", known)];
  return Promise.all(
    search.scope.chunks.map((chunk) => runFinder(search, chunk, { name: "second hunt", angles: [], focus })),
  );
}

async function runFinder(
  { team, scope, skill, thinking, isVerified }: Search,
  chunk: Chunk,
  finder: { name: string; angles: string[]; focus: string[] },
): Promise<FinderResult> {
  const { chunks } = scope;
  const name =
    chunks.length > 1 ? `${finder.name}, part ${chunks.indexOf(chunk) + 1} of ${chunks.length}` : finder.name;
  const prompt = [
    await readInstructions(skill, "finder"),
    `Your assignment: ${name}`,
    ...finder.focus,
    `Finish by calling ${SUBMIT_FINDINGS.name}.`,
  ].join("\n\n");
  const result = await team.run(name, {
    shared: describeChange(scope, chunk, team.parent.cwd),
    prompt,
    thinking,
    tools: team.readOnlyTools,
    answerTool: SUBMIT_FINDINGS,
    otherAnswerTools: isVerified && team.sharesPrefix ? [SUBMIT_VERDICT] : [],
  });
  const coverage = { name, angles: finder.angles, files: chunk.files };
  if (result.status !== "done") return { ...coverage, status: "failed", claims: [], failure: result.reason };
  return {
    ...coverage,
    status: "done",
    claims: result.answers.flatMap((answer) => (answer as { findings: Claim[] }).findings),
  };
}
