import { createEventBus } from "@earendil-works/pi-coding-agent";
import { testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { vi } from "vitest";
import { dismissalOf } from "../../src/findings/dismissal.ts";
import { exitStatus } from "../../src/findings/report.ts";
import { headline } from "../../src/output/summary.ts";
import { scopeOfTarget, scopeSinceBaseline } from "../../src/scope/scope.ts";
import { reviewRemembering } from "../../src/session/remembered-review.ts";
import { fakeAgents } from "../fake-agents.ts";

/** Gives a function that reviews `cwd` again and again, with one memory. */
export function reviewer(cwd, settings = {}) {
  const agentDir = testdir({ "review/settings.json": JSON.stringify(settings) });
  vi.stubEnv("PI_CODING_AGENT_DIR", agentDir);
  const { signal } = new AbortController();
  const session = { pi: { events: createEventBus() }, closed: signal };
  const review = async ({ finds = [], votes = "confirmed", targets = [], baseline, ...wishes } = {}) => {
    const scratch = testdir();
    const scope = baseline
      ? await scopeSinceBaseline({ baseline, dirtyAtStart: [], signal }, scratch)
      : await scopeOfTarget(targets, { cwd, scratch, signal });
    const answering = (given) => (typeof given === "function" ? given : () => given);
    const agents = fakeAgents(cwd, { finds: answering(finds), votes: answering(votes) });
    const warnings = [];
    const ctx = { cwd, mode: "print", isProjectTrusted: () => false };
    const reviewing = {
      session,
      ctx,
      scratch,
      signal,
      warn: (text) => warnings.push(text),
      withAgents: (work) => work(agents),
    };
    const { memory, record } = await reviewRemembering(reviewing, scope, { effort: "low", ...wishes });
    const { report } = record;
    const { true: finders = [], false: verifiers = [] } = Object.groupBy(agents.jobs, ({ isFinder }) => isFinder);
    const dismiss = (id) => {
      const chosen = report.findings.find((finding) => finding.id === id);
      return memory.dismiss(dismissalOf(chosen, "known", report.findings));
    };
    const calls = [finders.length, verifiers.length];
    return {
      report,
      memory,
      finders,
      verifiers,
      calls,
      warnings,
      dismiss,
      headline: headline(report),
      code: exitStatus(report),
    };
  };
  return Object.assign(review, { agentDir, write: (files) => writeFiles(cwd, files) });
}
