import { gitOutput } from "pi-workbench-core/git/run";
import { type CheckedCall, describeCall } from "../commands/request.ts";
import type { Report } from "../reports/model.ts";
import type { LoadedReport } from "../reports/store.ts";
import { analyse } from "../runner/analyse.ts";
import type { Invocation } from "../session.ts";
import { withLoader } from "../session.ts";
import { recordFixedFiles } from "./fixed-files.ts";

export function analyseWithLoader(invocation: Invocation, request: CheckedCall): Promise<LoadedReport> {
  return withLoader(invocation, `Running Fallow: ${describeCall(request)}`, (signal) =>
    analyse(invocation.session.runner, request, { signal }),
  );
}

/** Runs a request that the user made, and enters it in the history. */
export async function execute(invocation: Invocation, request: CheckedCall): Promise<{ report: Report; id: string }> {
  const [analysis, head] = await Promise.all([analyseWithLoader(invocation, request), currentHead(request.root)]);
  recordFixedFiles(invocation, analysis.report);
  return { report: analysis.report, id: invocation.session.history.add(request, analysis.report, head).id };
}

async function currentHead(root: string): Promise<string | undefined> {
  const output = await gitOutput(root, ["rev-parse", "--verify", "HEAD"], { timeoutMs: 5000 }).catch(() => "");
  return output.trim() || undefined;
}
