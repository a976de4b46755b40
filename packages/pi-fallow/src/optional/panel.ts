import { describeOutcome, succeeded } from "pi-workbench-core/process";
import { choose, type Line } from "pi-workbench-core/ui";
import { waysToCoverage } from "../commands/coverage-advice.ts";
import type { CheckedCall } from "../commands/request.ts";
import { saveLog } from "../reports/store.ts";
import type { Invocation } from "../session.ts";
import { withLoader } from "../session.ts";
import { type OptionalAnalysis, type Readiness, warning } from "./analysis.ts";
import { runtimeCoverage } from "./runtime-coverage.ts";
import { similarCode } from "./similar-code.ts";

type Step = (invocation: Invocation, analysis: OptionalAnalysis) => Promise<CheckedCall | undefined>;

const STEPS: Record<string, Step> = { Status: showStatus, Setup: setUp, Run: prepareRun };

const INTRODUCTION = [
  "Similar Code finds functions that may do one job, with a local model.",
  "Runtime Coverage finds code that a recorded run never reached.",
  "Only Setup installs anything, after a preview and your confirmation.",
];

/** The panel behind `o`. Returns the analysis to run, or undefined when the user closes it. */
export function optionalAnalyses(invocation: Invocation): Promise<CheckedCall | undefined> {
  return panel(invocation, "Optional analyses", INTRODUCTION, [similarCode, runtimeCoverage]);
}

/** Where a bare `/fallow coverage analyze` leads. */
export function runtimeCoveragePanel(invocation: Invocation): Promise<CheckedCall | undefined> {
  const lines = [...INTRODUCTION.slice(1), "", ...waysToCoverage(invocation.ctx.cwd)];
  return panel(invocation, runtimeCoverage.name, lines, [runtimeCoverage]);
}

async function panel(
  invocation: Invocation,
  title: string,
  lines: string[],
  analyses: OptionalAnalysis[],
): Promise<CheckedCall | undefined> {
  const menu = new Map(
    analyses.flatMap((analysis) =>
      Object.entries(STEPS).map(([name, step]) => [`${analysis.name}: ${name}`, { analysis, step }]),
    ),
  );
  while (!invocation.session.ending.aborted) {
    const choice = await choose(invocation.ctx, { title, lines, choices: [...menu.keys()] });
    const chosen = choice && menu.get(choice);
    if (!chosen) break;
    const request = await chosen.step(invocation, chosen.analysis);
    if (request) return request;
  }
  return undefined;
}

// A look-up that was cut short knows nothing, and must not read as "not ready".
function lookUp<T>(invocation: Invocation, message: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  return withLoader(invocation, message, (signal) => work(signal).finally(() => signal.throwIfAborted()));
}

function check(invocation: Invocation, analysis: OptionalAnalysis): Promise<Readiness> {
  return lookUp(invocation, `Checking ${analysis.name}`, (signal) => analysis.status(invocation, signal));
}

async function showReadiness(
  { ctx }: Invocation,
  { name }: OptionalAnalysis,
  { ready, lines }: Readiness,
  before: Line[] = [],
): Promise<undefined> {
  await choose(ctx, {
    title: `${name}: ${ready ? "ready" : "not ready"}`,
    lines: [...before, ...lines],
    choices: ["Back"],
  });
  return undefined;
}

async function showStatus(invocation: Invocation, analysis: OptionalAnalysis): Promise<undefined> {
  return showReadiness(invocation, analysis, await check(invocation, analysis));
}

async function setUp(invocation: Invocation, analysis: OptionalAnalysis): Promise<undefined> {
  const { name } = analysis;
  const { preview, install } = await lookUp(invocation, `Planning the setup of ${name}`, (signal) =>
    analysis.plan(invocation, signal),
  );
  const choice = await choose(invocation.ctx, {
    title: `${name}: setup preview`,
    lines: preview,
    choices: install ? ["Cancel", "Install"] : ["Back"],
  });
  if (choice !== "Install" || !install) return undefined;
  const { outcome, stdout, stderr } = await withLoader(invocation, `Setting up ${name}`, install);
  const summary = `${describeOutcome("Setup", outcome)}.`;
  const ending = succeeded(outcome) ? "Setup finished." : warning(summary);
  const log = await saveLog([summary, stdout, stderr].join("\n"));
  return showReadiness(invocation, analysis, await check(invocation, analysis), [ending, log, ""]);
}

// Readiness is checked first to spare the user the questions, and again since they may take any time to answer.
async function prepareRun(invocation: Invocation, analysis: OptionalAnalysis): Promise<CheckedCall | undefined> {
  const isReady = async (): Promise<boolean> => {
    const readiness = await check(invocation, analysis);
    if (!readiness.ready) await showReadiness(invocation, analysis, readiness, ["Nothing was run or installed.", ""]);
    return readiness.ready;
  };
  const request = (await isReady()) ? await analysis.ask(invocation) : undefined;
  return request && (await isReady()) ? request : undefined;
}
