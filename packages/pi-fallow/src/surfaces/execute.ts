import { setImmediate } from "node:timers/promises";
import { lazy } from "pi-workbench-core/entry";
import { gitOutput } from "pi-workbench-core/git/run";
import { CancelledError } from "pi-workbench-core/ui";
import { type CheckedCall, describeCall } from "../commands/request.ts";
import type { Report } from "../reports/model.ts";
import type { LoadedReport } from "../reports/store.ts";
import { analyse } from "../runner/analyse.ts";
import type { Invocation } from "../session.ts";
import { withLoader } from "../session.ts";
import { writes } from "../tool.ts";

const loadFixes = lazy(() => import("./apply-fixes.ts"));

export function analyseWithLoader(invocation: Invocation, request: CheckedCall): Promise<LoadedReport> {
  return withLoader(invocation, `Running Fallow: ${describeCall(request)}`, (signal) =>
    analyse(invocation.session.runner, request, { signal, events: invocation.session.pi.events }),
  );
}

/** Runs a request that the user made, and enters it in the history. */
export async function execute(invocation: Invocation, request: CheckedCall): Promise<{ report: Report; id: string }> {
  // Starting a process holds Pi up for a moment, so git waits until Fallow is under way.
  const askingGit = setImmediate().then(() => currentHead(request.root));
  const [report, head] = await Promise.all([obtain(invocation, request), askingGit]);
  return { report, id: invocation.session.history.add(request, report, head).id };
}

async function obtain(invocation: Invocation, request: CheckedCall): Promise<Report> {
  if (!writes(request.command)) return (await analyseWithLoader(invocation, request)).report;
  const { applyFixes, applyFixesIfAgreed } = await loadFixes();
  if (invocation.ctx.mode !== "tui")
    return (await applyFixes(invocation, request, { signal: invocation.session.ending })).report;
  const report = await applyFixesIfAgreed(invocation, request);
  if (!report) throw new CancelledError("Nothing was changed.");
  return report;
}

async function currentHead(root: string): Promise<string | undefined> {
  const output = await gitOutput(root, ["rev-parse", "--verify", "HEAD"], { timeoutMs: 5000 }).catch(() => "");
  return output.trim() || undefined;
}
