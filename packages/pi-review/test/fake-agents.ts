import { NO_USAGE } from "pi-workbench-core/agents";
import { finding } from "pi-workbench-tooling/testkit";

/**
 * Agents that answer at once, in this process. `finds(job)` gives a finder's findings and `votes(job)` a verifier's
 * verdict or whole answer. Either may give `failed`, or `cancel` to stop the review there.
 */
export function fakeAgents(cwd, { finds = () => [], votes = () => "confirmed", sharesPrefix = true } = {}) {
  const cancel = new AbortController();
  const jobs = [];
  return {
    jobs,
    setting: { cwd, thinking: "low", readOnlyTools: ["read"], models: {}, sharesPrefix, signal: cancel.signal },
    usage: NO_USAGE,
    get size() {
      return jobs.length;
    },
    showFinding: () => {},
    run: async (label, job) => {
      if (cancel.signal.aborted) return { status: "cancelled", reason: "it was cancelled" };
      const isFinder = job.answerTool.name === "submit_findings";
      const seen = { ...job, label, isFinder };
      jobs.push(seen);
      const given = await (isFinder ? finds : votes)(seen);
      if (given === "cancel") cancel.abort();
      if (given === "cancel") return { status: "cancelled", reason: "it was cancelled" };
      if (given === "failed") return { status: "failed", reason: "overloaded" };
      return {
        status: "done",
        answers: [
          isFinder ? { findings: given.map(finding) } : { reason: "", verdict: given, ...(given.verdict && given) },
        ],
      };
    },
  };
}
