import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { NO_USAGE } from "pi-workbench-core/agents";
import { countOf } from "pi-workbench-core/host/text";
import { numbered } from "../findings/finding.ts";
import { type Cost, costOf, type Draft } from "../findings/report.ts";
import { section, whereToRead } from "../pipeline/briefing.ts";
import { locateClaims } from "../pipeline/claims.ts";
import { type FinderResult, find, findersForChunk } from "../pipeline/find.ts";
import { type Angle, readAngles, readInstructions } from "../pipeline/skills.ts";
import { rememberEdits } from "../safety/edit-steps.ts";
import type { ReviewScope } from "../scope/scope.ts";
import { agreeCeiling } from "../session/ceiling.ts";
import { publish } from "../session/publish.ts";
import type { ReviewSession } from "../session/state.ts";
import { saveFile } from "../store/files.ts";
import { BranchMemory, newRecord } from "../store/memory.ts";
import { parseSimplifyTargets, SIMPLIFY_HELP } from "./arguments.ts";
import { type StartedChecks, withChecks } from "./checks.ts";
import { handOver } from "./hand-over.ts";
import { type CommandRun, findScope, refuseWhilePlanning, runCommand, say, showReport, withAgents } from "./run.ts";

export interface SimplifyMode {
  mode: "parallel" | "single-pass";
  reason: string;
}

interface SimplifyTask {
  scope: ReviewScope;
  announcement: string;
  checks: StartedChecks;
}

const ownFinder = ({ name }: Angle): string => name;

const FULL_PERCENT = 80;
const MAX_INLINE_DIFF = 20_000;

export function codeSimplify(session: ReviewSession, ctx: ExtensionCommandContext, input: string): Promise<void> {
  return runCommand(session, ctx, { name: "/code-simplify", input, help: SIMPLIFY_HELP }, async (run) => {
    const targets = parseSimplifyTargets(input);
    await refuseWhilePlanning(run, "/code-simplify");
    const scope = await findScope(run, { targets, writer: "/code-simplify" });
    if (!scope) return;
    const { mode, reason } = chooseMode(
      ctx.getContextUsage()?.percent,
      session.pi.getActiveTools().includes("subagent"),
    );
    const announcement = `Simplifying ${countOf(scope.files.length, "file")} in ${mode} mode: ${reason}.`;
    await say(run, { text: announcement, data: { mode } });
    if (mode === "parallel") {
      await agreeCeiling(run, { chunks: scope.chunks, findersForChunk: await findersForChunk("simplify", ownFinder) });
    }
    const change = { root: scope.root, paths: scope.files.map(({ path }) => path) };
    const simplify = mode === "parallel" ? inParallel : inOnePass;
    const draft = await withChecks(run, change, (checks) => simplify(run, { scope, announcement, checks }));
    const opened = { memory: await BranchMemory.open(scope.root), record: newRecord(draft) };
    await rememberEdits(
      opened,
      draft,
      draft.findings.map(({ id }) => id),
    );
    await showReport(run, await publish(session, { draft }));
  });
}

/** `percent` is unknown just after a compaction, when the context is nearly empty. */
export function chooseMode(percent: number | null | undefined, hasSubagent: boolean): SimplifyMode {
  if (!hasSubagent) return { mode: "single-pass", reason: "the subagent tool is not available" };
  if (typeof percent !== "number") return { mode: "parallel", reason: "the context is not known to be full" };
  return {
    mode: percent < FULL_PERCENT ? "parallel" : "single-pass",
    reason: `the context is ${Math.floor(percent)}% full`,
  };
}

async function inParallel(run: CommandRun, { scope, announcement, checks }: SimplifyTask): Promise<Draft> {
  const draft = await withAgents(run, "Looking for clean-ups", async (agents) => {
    const results = await find({ agents, scope, skill: "simplify" }, ownFinder);
    return draftOf(run, scope, results, costOf(agents.usage, agents.size));
  });
  if (run.signal.aborted) return { ...draft, problems: ["It was cancelled before any edit.", ...draft.problems] };
  if (draft.findings.length === 0) return draft;
  const instructions = [announcement, await readInstructions("simplify", "editor")].join("\n\n");
  return handOver(run, draft, { findings: draft.findings, instructions }, checks);
}

async function inOnePass(run: CommandRun, { scope, announcement, checks }: SimplifyTask): Promise<Draft> {
  const diff = scope.chunks.map(({ text }) => text).join("");
  // This mode is chosen when room is short.
  const change =
    diff.length > MAX_INLINE_DIFF
      ? [`The diff is in ${await saveFile(diff, "diff")}. Read it a part at a time.`]
      : section("diff", diff);
  const instructions = [
    announcement,
    await readInstructions("simplify", "finder"),
    ...(await readAngles("simplify")).map(({ text }) => text),
    await readInstructions("simplify", "editor"),
    `The change: ${scope.description}. ${whereToRead(scope.root, run.ctx.cwd)}`,
    ...change,
  ].join("\n\n");
  return handOver(run, await draftOf(run, scope, [], costOf(NO_USAGE, 0)), { findings: [], instructions }, checks);
}

async function draftOf({ ctx }: CommandRun, scope: ReviewScope, results: FinderResult[], cost: Cost): Promise<Draft> {
  const located = await locateClaims(scope, results, ctx.cwd);
  const findings = numbered(located.findings.map((finding) => ({ ...finding, blocking: false })));
  return { level: "simplify", root: scope.root, scope: scope.description, ...located, findings, cost };
}
