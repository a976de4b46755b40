// `npm run eval:review -- [--effort high] [--model provider/id] [case…]` reviews each case with the user's own model.
// With `--scripted` it needs none, and runs each case's reference reproduction instead.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { runProcess } from "pi-workbench-core/process";
import type { ReviewReport } from "../../packages/pi-review/src/findings/report.ts";
import { CURRENT_HOST, cleanUp, packageDirectory, testRepo, writeFiles } from "../testkit/index.ts";
import type { Case } from "./case.ts";
import { CASES } from "./cases.ts";
import { describeProof, describeScore, type Score, score, summarise, summariseProofs } from "./score.ts";
import { scriptedEnvironment } from "./scripted.ts";

interface OutputEvent {
  entry?: { customType?: string; data?: { text: string; data?: { report?: ReviewReport } } };
}

const USAGE =
  "Usage: npm run eval:review -- [--effort LEVEL] [--model PROVIDER/ID] [--extension PATH]… [--prove] [--scripted] [CASE]…";

async function reviewCase(
  each: Case,
  command: string,
  flags: string[],
  environment: NodeJS.ProcessEnv,
): Promise<{ report?: ReviewReport; said: string }> {
  const cwd = testRepo({ ...each.context, [each.file]: each.before });
  writeFiles(cwd, { [each.file]: each.after });
  // The user's other extensions stay out: an installed pi-review would clash with this one, and any could sway the score.
  const pi = [CURRENT_HOST.cli, "--no-extensions", "-e", packageDirectory("pi-review"), ...flags];
  const env = { ...environment, PI_REVIEW_REMEMBER_EFFORT: "off" };
  const { stdout, stderr } = await runProcess(
    CURRENT_HOST.node,
    [...pi, "--mode", "json", "--no-session", "-p", command],
    { cwd, env },
  );
  const events: OutputEvent[] = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const output = events.findLast(({ entry }) => entry?.customType === "pi-review" && entry.data)?.entry?.data;
  const report = output?.data?.report;
  return { report, said: report?.problems[0] ?? output?.text ?? stderr.trim() };
}

interface Evaluation {
  cases: Case[];
  command: string;
  flags: string[];
  proves: boolean;
  isScripted: boolean;
}

function parseEvaluation(): Evaluation {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      effort: { type: "string", default: "medium" },
      model: { type: "string" },
      extension: { type: "string", multiple: true, default: [] },
      prove: { type: "boolean", default: false },
      scripted: { type: "boolean", default: false },
    },
  });
  const names = CASES.map(({ name }) => name);
  const unknown = positionals.find((name) => !names.includes(name));
  if (unknown) throw new Error(`There is no case named ${unknown}. Choose from: ${names.join(", ")}.`);
  const flags = values.extension.flatMap((path) => ["-e", resolve(path)]);
  if (values.model) flags.push("--model", values.model);
  const proves = values.prove || values.scripted;
  return {
    cases: CASES.filter(({ name }) => positionals.length === 0 || positionals.includes(name)),
    command: `/code-review ${values.scripted ? "low" : values.effort}${proves ? " --prove" : ""}`,
    flags,
    proves,
    isScripted: values.scripted,
  };
}

/** Prints a line for each case as it ends. */
async function scoreCases({ cases, command, flags, isScripted }: Evaluation): Promise<Score[]> {
  const scores: Score[] = [];
  for (const each of cases) {
    const environment = isScripted ? await scriptedEnvironment(each) : process.env;
    const { report, said } = await reviewCase(each, command, flags, environment);
    if (scores.length === 0 && !report?.coverage.finders.some(({ status }) => status === "done")) {
      throw new Error(`No reviewer finished the first case, so nothing was measured. ${said}`);
    }
    const result = score(each, report);
    scores.push(result);
    const line = isScripted && report ? describeProof(each, report) : describeScore(result);
    console.log(result.complete ? line : `${line}: ${said}`);
  }
  return scores;
}

async function main(): Promise<number> {
  const evaluation = parseEvaluation();
  const scores = await scoreCases(evaluation);
  if (evaluation.isScripted) {
    console.log(
      `\n${summariseProofs(scores)}\nThe tests were scripted, so this measures the machinery and not a model.`,
    );
    return scores.every(({ planted, reproduced, complete }) => complete && planted === reproduced) ? 0 : 1;
  }
  console.log(`\n${summarise(scores)}`);
  if (evaluation.proves) console.log(summariseProofs(scores));
  return scores.every(({ complete }) => complete) ? 0 : 1;
}

try {
  process.exitCode = await main();
} catch (error) {
  console.error(`${(error as Error).message}\n${USAGE}`);
  process.exitCode = 2;
} finally {
  await cleanUp();
}
