import { once } from "node:events";
import { dirtyPaths } from "pi-workbench-core/git";
import type { Progress } from "pi-workbench-core/ui";
import {
  askWhenFailing,
  type Checks,
  describeFailingBefore,
  nameChecks,
  runChecks,
  type Verification,
} from "pi-workbench-core/verify";
import { say } from "../../output.ts";
import { captureBeside, changedPaths } from "../baseline.ts";
import { checksOfFlow, hasLostCheck } from "../checks.ts";
import type { CheckResult, CheckRun, FlowEvent, FlowProgress, VerifyStep } from "../machine.ts";
import { requireSettings } from "../setup.ts";
import type { StepContext } from "./context.ts";

/** The run before the first edit, which tells an old failure from one of the implementer's making. */
export async function precheck(context: StepContext): Promise<FlowEvent> {
  const { pi, ctx, setup, closed } = context;
  const { result, ...start } = await context.watch(async (progress) => {
    const checks = await checksOfFlow(setup, [], ctx);
    const result = checks.commands.length > 0 ? await run(checks, progress, context) : undefined;
    // What the checks format or generate is no part of the implementer's change.
    const baseline = await captureBeside(setup.baseline, progress.signal);
    const dirtyAtStart = await dirtyPaths(baseline.root, progress);
    const checked: CheckResult = { claim: "none", name: nameChecks(checks), tree: baseline.tree };
    if (result && !result.cannotStart) checked.run = recordOf(result);
    return { result, checked, baseline, dirtyAtStart };
  });
  const statement = result && describeFailingBefore(result);
  if (!result || !statement) return { type: "prechecked", ...start };

  await say(pi, ctx, statement, "warning");
  // Pi waits for the flow before it exits, and nobody is left then to answer.
  const closing = once(closed, "abort").then(() => "stop");
  const choice = await Promise.race([askWhenFailing(ctx, result), closing]);
  // Whoever stops here is likely to mend the check, and then wants the same flow.
  if (choice === "stop") return { type: "paused", reason: "the check does not pass, and nothing has been edited" };
  const failedBefore = { statement, summary: result.summary, isAccepted: choice === "keep-unverified" };
  return { type: "prechecked", ...start, failedBefore };
}

export function verify(step: VerifyStep, flow: FlowProgress, context: StepContext): Promise<FlowEvent> {
  const { ctx, setup } = context;
  return context.watch(async (progress) => {
    const { signal } = progress;
    const { ignoredSettings } = requireSettings(ctx);
    const before = await captureBeside(setup.baseline, signal);
    const changed = await changedPaths(setup.baseline, before, signal);
    const checks = await checksOfFlow(setup, changed, ctx);
    const { uncovered, warnings } = checks;
    const name = nameChecks(checks);
    const known: CheckResult = { claim: step.claim, name, tree: before.tree, uncovered, warnings, ignoredSettings };
    if (checks.commands.length === 0) return { type: "verified", checks: known };
    const earlier = reusableRun(flow.earlierChecks, known, step);
    if (earlier) return { type: "verified", checks: { ...known, run: earlier } };

    const result = await run(checks, progress, context);
    const isExpected = flow.failedBefore?.isAccepted && flow.failedBefore.summary === result.summary;
    // This costs no pass, since it is not the implementer's to fix, unless the implementer removed the check.
    const needsUser = result.cannotStart && !isExpected && !(await hasLostCheck(checks, changed, ctx));
    if (needsUser) throw cannotStartError(result, checks);
    // Checks may format or generate files, so the review goes by the tree that they leave.
    const after = await captureBeside(setup.baseline, signal);
    const changedMeanwhile = await changedPaths(before, after, signal);
    return { type: "verified", checks: { ...known, run: recordOf(result), tree: after.tree, changedMeanwhile } };
  });
}

function reusableRun(earlier: CheckResult | undefined, now: CheckResult, step: VerifyStep): CheckRun | undefined {
  if (!earlier?.run || earlier.tree !== now.tree || earlier.name !== now.name) return undefined;
  // That run began on another tree than it left, so it vouches for neither.
  if (earlier.changedMeanwhile?.length) return undefined;
  // A shell command can mend a failure and leave the tree as it was, as by installing a dependency.
  return earlier.run.passed || step.usedShell === false ? earlier.run : undefined;
}

async function run(checks: Checks, { signal, onProgress }: Progress, { ctx }: StepContext): Promise<Verification> {
  const timeoutMs = requireSettings(ctx).settings.verifyTimeoutSeconds * 1000;
  const result = await runChecks(checks, { signal, timeoutMs, onProgress });
  signal.throwIfAborted();
  return result;
}

function recordOf({ passed, summary, output }: Verification): CheckRun {
  return { passed, summary, output: passed ? "" : output };
}

function cannotStartError({ outcome, summary }: Verification, checks: Checks): Error {
  const reason = outcome.kind === "not-started" ? outcome.reason : summary;
  const wayOut = "Install what it needs, or set verifyCommand in pi-plan's settings to fix this";
  return new Error(`${nameChecks(checks)} cannot start: ${reason}. ${wayOut}`);
}
