// What six everyday tasks cost on Anthropic, with all five packages and in bare Pi, under the simulated cache.
import {
  commitFiles,
  git,
  inputCost,
  type ModelRequest,
  PACKAGES,
  runPi,
  type ScriptedCall,
} from "../../testkit/index.ts";
import { TASKS, type Task } from "../edit-loop/tasks.ts";
import type { Row } from "../measure.ts";
import { OPTIONS } from "../options.ts";
import { shell, type TypedProject } from "../projects/project.ts";
import { tanstackQuery } from "../projects/tanstack-query.ts";

interface Play {
  requests: number;
  cost: number;
  /** The cost in a session that is under way, whose tools and system prompt are in the cache already. */
  laterCost: number;
  /** The hash of the tree that it left. */
  tree: string;
}

type Measure = Exclude<keyof Play, "tree">;

const OUTPUT_PRICE = 5;
const CHARACTERS_A_TOKEN = 4;
const CACHE_WRITE_LESS_READ = 1.25 - 0.1;

function costsOf(requests: ModelRequest[], calls: ScriptedCall[][]): Pick<Play, Measure> {
  const cost = inputCost(requests) + (OUTPUT_PRICE * JSON.stringify(calls).length) / CHARACTERS_A_TOKEN;
  const blocks = requests[0]?.wire.blocks ?? [];
  const conversation = blocks.findIndex((block) => block.startsWith('{"role":"user"'));
  const preamble = blocks.slice(0, conversation).join("").length / CHARACTERS_A_TOKEN;
  return { requests: requests.length, cost, laterCost: cost - CACHE_WRITE_LESS_READ * preamble };
}

async function play(project: TypedProject, task: Task, side: "ours" | "bare"): Promise<Play> {
  const { cwd } = project;
  if (task.prepare) await shell(cwd, task.prepare);
  const script = task[side];
  const packages = side === "ours" ? PACKAGES : [];
  const { requests, toolResults } = await runPi({ provider: "anthropic", packages, cwd, prompt: task.prompt, script });
  const transcript = toolResults.map(({ text }) => text).join("\n");
  if (OPTIONS.verbose) console.error(`${task.name}, ${side}:\n${transcript}\n`);
  const hasEnded = toolResults.at(-1)?.isError === false && !transcript.includes("still being checked");
  if (!hasEnded || (await project.typeErrors()).length > 0) {
    throw new Error(`${task.name} went wrong (${side}):\n${transcript}`);
  }
  git(cwd, "add", "--all");
  const tree = git(cwd, "write-tree");
  git(cwd, "reset", "--hard");
  return { ...costsOf(requests, script), tree };
}

/** Today's compiler rejects one line and a few tests of types. Bare Pi should not pay for them in each run of `tsc`. */
async function silenceOldErrors({ cwd, typeErrors }: TypedProject): Promise<void> {
  await shell(cwd, "sed -i '502i // @ts-ignore' packages/query-core/src/queryClient.ts");
  git(cwd, "rm", ...(await typeErrors()).map(({ path }) => path));
  commitFiles(cwd, {});
}

export default async function* tasks(): AsyncIterable<Row> {
  const project = tanstackQuery();
  await silenceOldErrors(project);

  const plays: { ours: Play; bare: Play }[] = [];
  for (const task of TASKS) {
    const ours = await play(project, task, "ours");
    const bare = await play(project, task, "bare");
    if (ours.tree !== bare.tree) throw new Error(`${task.name} ends in two different trees.`);
    plays.push({ ours, bare });
    yield {
      work: `${task.name}: cost against bare Pi`,
      value: ours.cost / bare.cost,
      detail: `${ours.requests} against ${bare.requests} requests; ${(ours.laterCost / bare.laterCost).toFixed(2)}× later in a session`,
    };
  }

  const total = (work: string, measure: Measure): Row => {
    const sum = (side: "ours" | "bare"): number => plays.reduce((sum, each) => sum + each[side][measure], 0);
    const detail = `${Math.round(sum("ours"))} against ${Math.round(sum("bare"))}`;
    return { work, value: sum("ours") / sum("bare"), detail };
  };
  yield { ...total("Requests in all six", "requests"), target: { atMost: 0.6 } };
  yield { ...total("Cost of all six, each in a new session", "cost"), target: { atMost: 0.6 } };
  yield total("The same later in a session, with the tool descriptions cached", "laterCost");
}
