import type { AnswerTool } from "pi-workbench-core/agents";
import type { Team } from "../agents/team.ts";
import type { Draft } from "../report/report.ts";
import type { Chunk } from "../scope/chunks.ts";
import type { Scope } from "../scope/scope.ts";
import { type Angle, readAngles, readInstructions, type Skill } from "../skills.ts";
import { type Claim, findingsAnswer } from "../tools/schemas.ts";
import { describeChange, projectRules, section } from "./briefing.ts";

export type FinderResult = Draft["coverage"]["finders"][number] & { claims: Claim[]; failure?: string };

export interface Search {
  team: Team;
  scope: Scope;
  skill: Skill;
  thinking?: string;
}

const SUBMIT_FINDINGS: AnswerTool = {
  name: "submit_findings",
  description: "Give all your findings, or an empty list. This ends your work.",
  parameters: findingsAnswer,
};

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
  { team, scope, skill, thinking }: Search,
  chunk: Chunk,
  finder: { name: string; angles: string[]; focus: string[] },
): Promise<FinderResult> {
  const { chunks } = scope;
  const name =
    chunks.length > 1 ? `${finder.name}, part ${chunks.indexOf(chunk) + 1} of ${chunks.length}` : finder.name;
  // What all finders of a chunk share comes first, where a provider can cache it.
  const prompt = [
    await readInstructions(skill, "finder"),
    ...describeChange(scope, chunk, team.parent.cwd),
    `Your assignment: ${name}`,
    ...finder.focus,
    `Finish by calling ${SUBMIT_FINDINGS.name}.`,
  ].join("\n\n");
  const result = await team.run(name, { prompt, thinking, tools: team.readOnlyTools, answerTool: SUBMIT_FINDINGS });
  const coverage = { name, angles: finder.angles, files: chunk.files };
  if (result.status !== "done") return { ...coverage, status: "failed", claims: [], failure: result.reason };
  return {
    ...coverage,
    status: "done",
    claims: result.answers.flatMap((answer) => (answer as { findings: Claim[] }).findings),
  };
}
