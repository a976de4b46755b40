import type { EventBus } from "@earendil-works/pi-coding-agent";
import { ask } from "pi-workbench-core/protocol";
import type { Draft } from "../findings/report.ts";
import type { ReviewScope } from "../scope/scope.ts";

/** What a static analyser, if one is installed, says that the change introduced. */
export async function analyse(
  events: EventBus,
  { root, analysis }: ReviewScope,
  signal: AbortSignal,
): Promise<Draft["staticEvidence"]> {
  if (!analysis) return undefined;
  const reply = await ask(events, "staticFindings", { cwd: root, base: analysis.base, signal });
  if (reply.status === "absent") return undefined;
  if (reply.status === "answered") {
    return { ...reply.value, findings: reply.value.findings.filter(({ file }) => analysis.covers(file)) };
  }
  const reason = reply.status === "failed" ? reply.reason : "its version does not match pi-review's; update both";
  return { source: "pi-fallow", findings: [], degraded: [`The analysis did not run: ${reason}`] };
}
