import type { Agents } from "../agents/agents.ts";
import type { Draft } from "../findings/report.ts";
import type { Claim } from "../findings/schemas.ts";
import type { Chunk } from "../scope/chunks.ts";
import type { ReviewScope } from "../scope/scope.ts";
import { describeChange, projectRules, section } from "./briefing.ts";
import { runReviewer } from "./reviewer.ts";
import { type Angle, readAngles, readInstructions, type Skill } from "./skills.ts";

export type FinderResult = Draft["coverage"]["finders"][number] & { claims: Claim[]; failure?: string };

export interface Hunt {
  agents: Agents;
  scope: ReviewScope;
  skill: Skill;
  thinking?: string;
  /** Verifiers will follow, and can read the diff from the finders' cache. */
  isVerified?: boolean;
}

/** Sends one agent to each chunk for each set of angles. */
export async function find(hunt: Hunt, finderOf: (angle: Angle) => string): Promise<FinderResult[]> {
  const finders = [...Map.groupBy(await readAngles(hunt.skill), finderOf)];
  const runs = hunt.scope.chunks.flatMap((chunk) =>
    finders.map(async ([name, angles]) => {
      const focus = [...angles.map(({ text }) => text), ...(await projectRules(hunt.scope.root, angles, chunk))];
      return runFinder(hunt, chunk, { name, angles: angles.map((angle) => angle.name), focus });
    }),
  );
  return Promise.all(runs);
}

/** Sends one more agent to each chunk, which is told what has been found. */
export async function huntAgain(hunt: Hunt, found: Claim[]): Promise<FinderResult[]> {
  const known = found.map(({ file, line, title }) => `${file}:${line} ${title}`).join("\n") || "Nothing.";
  const focus = [await readInstructions(hunt.skill, "second-hunt"), ...section("already_found", known)];
  return Promise.all(
    hunt.scope.chunks.map((chunk) => runFinder(hunt, chunk, { name: "second hunt", angles: [], focus })),
  );
}

async function runFinder(
  { agents, scope, skill, thinking, isVerified }: Hunt,
  chunk: Chunk,
  finder: { name: string; angles: string[]; focus: string[] },
): Promise<FinderResult> {
  const { chunks } = scope;
  const name =
    chunks.length > 1 ? `${finder.name}, part ${chunks.indexOf(chunk) + 1} of ${chunks.length}` : finder.name;
  const result = await runReviewer(agents, {
    role: "finder",
    label: name,
    shared: describeChange(scope, chunk, agents.setting.cwd),
    instructions: [await readInstructions(skill, "finder"), `Your assignment: ${name}`, ...finder.focus],
    thinking,
    isOnlyRole: !isVerified,
  });
  const coverage = { name, angles: finder.angles, files: chunk.files };
  if (result.status !== "done") return { ...coverage, status: "failed", claims: [], failure: result.reason };
  return {
    ...coverage,
    status: "done",
    claims: result.answers.flatMap((answer) => (answer as { findings: Claim[] }).findings),
  };
}
