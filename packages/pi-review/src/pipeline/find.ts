import type { Agents } from "../agents/agents.ts";
import type { Draft } from "../findings/report.ts";
import type { Claim, FoundClaim } from "../findings/schemas.ts";
import type { Chunk } from "../scope/chunks.ts";
import { locate, reviewedCode } from "../scope/code.ts";
import type { ReviewScope } from "../scope/scope.ts";
import { digestOf } from "../store/memory.ts";
import type { FinishedWork } from "../store/record.ts";
import { describeChange, projectRules, section } from "./briefing.ts";
import { runReviewer } from "./reviewer.ts";
import { type Angle, readAngles, readInstructions, type Skill } from "./skills.ts";

/** `failure` is absent for a finder that was cancelled, which is no fault of its own. */
export type FinderResult = Draft["coverage"]["finders"][number] & { claims: FoundClaim[]; failure?: string };

export interface Hunt {
  agents: Agents;
  scope: ReviewScope;
  skill: Skill;
  thinking?: string;
  /** Verifiers will follow, and can read the diff from the finders' cache. */
  isVerified?: boolean;
  focus?: string;
  dismissed?: Claim[];
  finished?: FinishedWork;
}

/** How many agents `find` sends to each chunk. */
export async function findersForChunk(skill: Skill, finderOf: (angle: Angle) => string): Promise<number> {
  return new Set((await readAngles(skill)).map(finderOf)).size;
}

/** Sends one agent to each chunk for each set of angles. */
export async function find(hunt: Hunt, finderOf: (angle: Angle) => string): Promise<FinderResult[]> {
  const finders = [...Map.groupBy(await readAngles(hunt.skill), finderOf)];
  const runs = hunt.scope.chunks.flatMap((chunk) =>
    finders.map(async ([name, angles]) => {
      const brief = [...angles.map(({ text }) => text), ...(await projectRules(hunt.scope.root, angles, chunk))];
      return runFinder(hunt, chunk, { name, angles: angles.map((angle) => angle.name), brief });
    }),
  );
  return Promise.all(runs);
}

/** Sends one more agent to each chunk, which is told what has been found. */
export async function huntAgain(hunt: Hunt, found: Claim[]): Promise<FinderResult[]> {
  const known = listOf(found) || "Nothing.";
  const brief = [await readInstructions(hunt.skill, "second-hunt"), ...section("already_found", known)];
  return Promise.all(
    hunt.scope.chunks.map((chunk) => runFinder(hunt, chunk, { name: "second hunt", angles: [], brief })),
  );
}

async function runFinder(
  hunt: Hunt,
  chunk: Chunk,
  finder: { name: string; angles: string[]; brief: string[] },
): Promise<FinderResult> {
  const { agents, scope, skill, thinking, isVerified, finished } = hunt;
  const { chunks } = scope;
  const name =
    chunks.length > 1 ? `${finder.name}, part ${chunks.indexOf(chunk) + 1} of ${chunks.length}` : finder.name;
  const coverage = { name, angles: finder.angles, files: chunk.files };
  const instructions = [
    await readInstructions(skill, "finder"),
    `Your assignment: ${name}`,
    ...finder.brief,
    ...usersWishes(hunt, chunk),
  ];
  const key = digestOf([chunk.text, instructions, thinking]);
  let claims = finished?.claims[key];
  if (!claims) {
    const shared = describeChange(scope, chunk, agents.setting.cwd);
    const job = { role: "finder", label: name, shared, instructions, thinking, isOnlyRole: !isVerified } as const;
    const result = await runReviewer(agents, job);
    if (result.status === "cancelled") return { ...coverage, status: "failed", claims: [] };
    if (result.status !== "done") return { ...coverage, status: "failed", claims: [], failure: result.reason };
    claims = result.answers.flatMap((answer) => (answer as { findings: FoundClaim[] }).findings);
    // An answer that leaves the review incomplete would do so for ever if it were kept.
    if (finished && (await citeRealPlaces(hunt, claims))) finished.claims[key] = claims;
  }
  for (const { title } of claims) agents.showFinding(title, "found");
  return { ...coverage, status: "done", claims };
}

function usersWishes({ focus, dismissed = [] }: Hunt, chunk: Chunk): string[] {
  const unwanted = listOf(dismissed.filter(({ file }) => chunk.files.includes(file)));
  const wishes: string[] = [];
  if (focus)
    wishes.push("Within your assignment, the user asks you to attend most to this:", ...section("focus", focus));
  if (unwanted) {
    wishes.push("The user has dismissed these, so do not report them. Any other defect on their lines is wanted.");
    wishes.push(...section("dismissed", unwanted));
  }
  return wishes;
}

async function citeRealPlaces({ scope, agents }: Hunt, claims: Claim[]): Promise<boolean> {
  const code = reviewedCode(scope, agents.setting.cwd);
  const lookups = await Promise.all(claims.map((claim) => locate(code, claim)));
  return lookups.every(({ place }) => place);
}

function listOf(claims: Claim[]): string {
  return claims.map(({ file, line, title }) => `${file}:${line} ${title}`).join("\n");
}
