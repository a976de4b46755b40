// Applies random refactorings one on top of another, and lets the project's own build and tests judge them.
import { commitFiles, git } from "../testkit/index.ts";
import { startAgent } from "./agent.ts";
import type { Row } from "./measure.ts";
import { OPTIONS } from "./options.ts";
import type { Project } from "./projects/project.ts";

export interface Refactorings {
  project: Project;
  tool: "rename" | "move";
  /** The arguments of the next call, for the tree as it is now. */
  draw(): object;
  count: number;
  minApplied?: number;
}

interface Outcome {
  /** The call and its result. */
  transcript: string;
  status: "applied" | "refused" | "broke";
  /** The tree after the call. */
  commit: string;
}

/** The tests run after this many calls. If they then fail, bisection finds the call. */
const BATCH = 25;

function without(problems: string[], known: readonly string[]): string[] {
  const unmatched = [...known];
  return problems.filter((problem) => {
    const index = unmatched.indexOf(problem);
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
}

async function knownProblems(project: Project): Promise<string[]> {
  const known = await project.problems();
  const failure = known.find((problem) => problem.includes("\n"));
  if (failure) throw new Error(`${project.title} fails before any change: ${failure}`);
  return known;
}

/** Ends `batch` at the first call that added a problem, and takes that call back. */
async function judge(project: Project, batch: Outcome[], known: readonly string[]): Promise<Outcome[]> {
  const addedAt = async (outcomes: Outcome[]): Promise<string[]> => {
    git(project.cwd, "reset", "--hard", outcomes.at(-1)?.commit ?? "HEAD");
    return without(await project.problems(), known);
  };
  const applied = batch.filter(({ status }) => status === "applied");
  let problems = await addedAt(applied);
  if (problems.length === 0) return batch;
  if (applied.length === 0) throw new Error(`${project.title} fails with no change: ${problems.join("\n")}`);
  let suspects = applied;
  while (suspects.length > 1) {
    const earlier = suspects.slice(0, suspects.length >> 1);
    const problemsThen = await addedAt(earlier);
    suspects = problemsThen.length > 0 ? earlier : suspects.slice(earlier.length);
    if (problemsThen.length > 0) problems = problemsThen;
  }
  const [culprit] = suspects as [Outcome];
  console.error(`BROKE ${project.title}: ${culprit.transcript}\n${problems.join("\n")}\n`);
  git(project.cwd, "reset", "--hard", `${culprit.commit}~`);
  return [...batch.slice(0, batch.indexOf(culprit)), { ...culprit, status: "broke" }];
}

async function runAll({ project, tool, draw, count }: Refactorings): Promise<Outcome[]> {
  const { cwd } = project;
  const known = await knownProblems(project);
  const agent = await startAgent(cwd);
  const attempt = async (): Promise<Outcome> => {
    const args = { ...draw(), apply: true };
    const { isError, text } = await agent.call(tool, args);
    const transcript = `${tool} ${JSON.stringify(args)}\n${text.slice(0, 1500)}`;
    const wrote = git(cwd, "status", "--porcelain") !== "";
    if (wrote === isError) throw new Error(`The result and the tree disagree: ${transcript}`);
    if (isError && OPTIONS.verbose) console.error(`REFUSED ${project.title}: ${transcript}\n`);
    if (wrote) commitFiles(cwd, {}, tool);
    return { transcript, status: wrote ? "applied" : "refused", commit: git(cwd, "rev-parse", "HEAD") };
  };

  const outcomes: Outcome[] = [];
  while (outcomes.length < count) {
    const batch: Outcome[] = [];
    while (batch.length < Math.min(BATCH, count - outcomes.length)) batch.push(await attempt());
    outcomes.push(...(await judge(project, batch, known)));
  }
  await agent.close();
  return outcomes;
}

export async function* refactoringRows(refactorings: Refactorings): AsyncIterable<Row> {
  const { project, tool, minApplied } = refactorings;
  const outcomes = await runAll({ ...refactorings, count: OPTIONS.trials ?? refactorings.count });
  const applied = outcomes.filter(({ status }) => status !== "refused").length;
  yield {
    work: `Random ${tool}s in ${project.title} that are applied`,
    value: (100 * applied) / outcomes.length,
    unit: "%",
    target: minApplied === undefined ? undefined : { atLeast: minApplied },
    detail: `${applied} of ${outcomes.length}`,
  };
  yield {
    work: "Those that add an error or fail a test",
    value: outcomes.filter(({ status }) => status === "broke").length,
    unit: `${tool}s`,
    target: { atMost: 0 },
    detail: `of ${applied}`,
  };
}
