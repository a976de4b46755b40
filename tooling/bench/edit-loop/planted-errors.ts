import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { commitFiles, writeFiles } from "../../testkit/index.ts";
import { type Agent, startAgent } from "../agent.ts";
import { compare, type Row, timed } from "../measure.ts";
import { OPTIONS } from "../options.ts";
import { type CompilerError, filesOf, type TypedProject, textOf } from "../projects/project.ts";
import { Random } from "../random.ts";
import { type Dialect, OLD_ERROR_NAME, type Plant, plantsIn } from "./plants.ts";

/** With this an edit waits for its check, so that the counts do not depend on the machine's speed. */
const PATIENT = { errorCheck: { deadlineMs: 60_000 } };

async function edit(agent: Agent, path: string, oldText: string, newText: string): Promise<string> {
  const { isError, text } = await agent.call("edit", { path, edits: [{ oldText, newText }] });
  if (isError) throw new Error(`An edit of ${path} was refused: ${text}`);
  return text;
}

/** The part of an edit's result that lists new errors. */
function newErrorsIn(result: string): string {
  return /^\[\d+ new errors?\b.*/ms.exec(result)?.[0] ?? "";
}

interface Verdict {
  /** `harmless`: the project's compiler finds no new error either. */
  plant: "reported" | "missed" | "harmless";
  blamedOldError: boolean;
}

/** An old error that a plant hides is rightly called new when it comes back. */
async function hidesAnError(project: TypedProject, plant: Plant, report: string): Promise<boolean> {
  const blamed = report.match(/(?<=^== ).*/gm) ?? [];
  const oldErrors = await project.typeErrors(blamed);
  const { path, oldText, newText } = plant;
  const text = textOf(project, path);
  writeFiles(project.cwd, { [path]: text.replace(oldText, () => newText) });
  const errors = await project.typeErrors(blamed);
  writeFiles(project.cwd, { [path]: text });
  return oldErrors.some((old) => !errors.some((error) => isDeepStrictEqual(error, old)));
}

/** Plants a fault and takes it out again. Neither edit may blame an error that was there before. */
async function tryPlant(
  project: TypedProject,
  agent: Agent,
  plant: Plant,
  oldErrors: CompilerError[],
): Promise<Verdict> {
  const { path, oldText, newText, clue } = plant;
  const planting = await edit(agent, path, oldText, newText);
  const isReported = newErrorsIn(planting).includes(clue);
  const isMissed = !isReported && (await project.typeErrors()).length > oldErrors.length;
  const mending = await edit(agent, path, newText, oldText);
  const blamedOldError =
    [planting, mending].some((result) => newErrorsIn(result).includes(OLD_ERROR_NAME)) ||
    (newErrorsIn(mending) !== "" && !(await hidesAnError(project, plant, newErrorsIn(mending))));
  if (isMissed) console.error(`MISSED ${project.title}: ${JSON.stringify(plant)}\n${planting}\n`);
  if (blamedOldError) console.error(`BLAMED ${project.title}: ${JSON.stringify(plant)}\n${planting}\n${mending}\n`);
  return { plant: isReported ? "reported" : isMissed ? "missed" : "harmless", blamedOldError };
}

export async function* plantedErrorRows(project: TypedProject, dialect: Dialect, count: number): AsyncIterable<Row> {
  const { cwd, title } = project;
  for (const path of filesOf(cwd, project.sources)) appendFileSync(join(cwd, path), dialect.oldError);
  commitFiles(cwd, {});
  const oldErrors = await project.typeErrors();
  const { ownFile, importer } = plantsIn(project, dialect);
  const agent = await startAgent(cwd, PATIENT);
  const random = new Random();

  const all: Verdict[] = [];
  for (const [place, plants] of Object.entries({ "the edited file": ownFile, "an importer only": importer })) {
    const verdicts: Verdict[] = [];
    const counted = (kind: Verdict["plant"]): number => verdicts.filter(({ plant }) => plant === kind).length;
    const real = (): number => counted("reported") + counted("missed");
    while (plants.length > 0 && real() < (OPTIONS.trials ?? count) / 2) {
      verdicts.push(await tryPlant(project, agent, random.take(plants), oldErrors));
    }
    yield {
      work: `Planted errors in ${title} that are reported, in ${place}`,
      value: (100 * counted("reported")) / real(),
      unit: "%",
      target: { atLeast: 95 },
      detail: `${counted("reported")} of ${real()}; ${project.compiler} saw no error in ${counted("harmless")} more`,
    };
    all.push(...verdicts);
  }
  await agent.close();
  yield {
    work: "Trials in which an old error is blamed",
    value: all.filter(({ blamedOldError }) => blamedOldError).length,
    unit: "trials",
    target: { atMost: 0 },
    detail: `of ${all.length}, beside ${oldErrors.length} old errors`,
  };
}

/** Each pair edits another file, once the server has started. Half of the faults show only in an importer. */
export async function warmEditRow(project: TypedProject, dialect: Dialect): Promise<Row> {
  const { ownFile, importer } = plantsIn(project, dialect);
  const agent = await startAgent(project.cwd, PATIENT);
  const random = new Random();
  let edits = 0;
  const ours = async (): Promise<number> => {
    const { path, oldText, newText } = random.take(edits++ % 2 ? ownFile : importer);
    const time = await timed(() => edit(agent, path, oldText, newText))();
    await edit(agent, path, newText, oldText);
    return time;
  };
  const work = `A warm edit with its check in ${project.title}, against a run of \`${project.compiler}\``;
  const row = await compare({ work, ours, baseline: timed(() => project.typeErrors()), atMost: 0.2, pairs: 8 });
  await agent.close();
  return row;
}
