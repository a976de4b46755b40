import type { EventBus } from "@earendil-works/pi-coding-agent";
import type { Agents } from "../agents/agents.ts";
import { type Dismissal, disputedDismissals, withDismissals } from "../findings/dismissal.ts";
import { hasLostVotes, isStanding, numbered, type Unnumbered } from "../findings/finding.ts";
import { costOf, type Draft } from "../findings/report.ts";
import type { Effort } from "../findings/schemas.ts";
import { reviewedCode } from "../scope/code.ts";
import type { ReviewScope } from "../scope/scope.ts";
import type { FinishedWork } from "../store/record.ts";
import { carryOver, type Earlier, withCarried } from "./carry.ts";
import { locateClaims } from "./claims.ts";
import { harderThinking, RECIPES, recipeFor } from "./effort.ts";
import { find, type Hunt, huntAgain } from "./find.ts";
import { judgeAll } from "./judge.ts";
import { type Prover, withTestsRerun } from "./prove.ts";
import { withShownChanges } from "./shown-changes.ts";
import { analyse } from "./static-evidence.ts";

export interface ReviewOptions {
  effort: Effort;
  /** Gives each finding a vote even at `low`, since only confirmed findings are fixed. */
  mustVerify?: boolean;
  prover?: Prover;
  /** What the user wants the finders to attend to. */
  focus?: string;
  objection?: string;
  /** The most agents that may run. The finders always do. */
  ceiling?: number;
  earlier?: Earlier;
  dismissals?: Dismissal[];
  /** Answers that need not be paid for again. Those of this review are added as they come. */
  finished?: FinishedWork;
}

export function takesVotes({ effort, mustVerify, prover }: ReviewOptions): boolean {
  return RECIPES[effort].votes > 0 || mustVerify === true || prover !== undefined;
}

/** Find, locate, verify. When the agents are cancelled it gives what they had found, as an incomplete review. */
export async function review(
  events: EventBus,
  agents: Agents,
  scope: ReviewScope,
  options: ReviewOptions,
): Promise<Draft> {
  const { effort, focus, earlier, dismissals = [], finished = { claims: {}, judgements: {} } } = options;
  const { finderOf, secondHunt, thinksHarder, votes } = recipeFor(effort, earlier?.since);
  const { cwd, signal } = agents.setting;
  const thinking = thinksHarder ? harderThinking(agents.setting.thinking) : undefined;
  const since = earlier?.since;
  const open = withDismissals(earlier ? await carryOver(earlier, scope, reviewedCode(scope, cwd)) : [], dismissals);
  const hunt: Hunt = {
    agents,
    scope: since ?? scope,
    skill: "code-review",
    thinking,
    focus,
    finished,
    isVerified: takesVotes(options),
    dismissed: open.filter(({ dismissed }) => dismissed),
  };

  const [results, staticEvidence, carried] = await Promise.all([
    find(hunt, finderOf),
    analyse(events, scope, signal),
    withTestsRerun(open, options.prover, signal),
  ]);
  if (secondHunt && !signal.aborted) {
    results.push(...(await huntAgain(hunt, (await locateClaims(scope, results, cwd, since)).findings)));
  }
  const located = await locateClaims(scope, results, cwd, since);

  const court = {
    agents,
    shown: since?.chunks.length ? since : scope,
    votes: votes || 1,
    thinking,
    finished,
    prover: options.prover,
    objection: options.objection,
    dismissals,
    ceiling: options.ceiling,
  } as const;
  // These go first, since their verifiers say whether they are dismissed.
  const disputed = located.findings.filter((finding) => disputedDismissals(finding, dismissals).length > 0);
  const settled = await judgeAll(court, disputed);
  const fresh = withDismissals(
    located.findings.map((finding) => settled.get(finding) ?? finding),
    dismissals,
  );
  const all = earlier ? withCarried(fresh, carried) : fresh;
  const due = all.filter((finding) => needsVote(finding, options, carried.includes(finding)));
  const judged = await judgeAll(court, due);
  const findings = all.map((finding) => withHistory(judged.get(finding) ?? finding, earlier));
  return {
    level: effort,
    root: scope.root,
    scope: scope.description,
    ...located,
    problems: signal.aborted
      ? ["The review was cancelled. Run it again to go on.", ...located.problems]
      : located.problems,
    findings: numbered(withShownChanges(findings, scope)),
    leftBehind: (earlier?.findings.length ?? 0) - carried.length || undefined,
    staticEvidence,
    cost: costOf(agents.usage, agents.size),
  };
}

function needsVote(finding: Unnumbered, options: ReviewOptions, isCarried: boolean): boolean {
  const { earlier, objection, prover } = options;
  if (!isStanding(finding)) return false;
  if (!isCarried) return takesVotes(options) && !finding.votes;
  const isOnlyAddingVotes = earlier?.isSameState && earlier.since && !objection;
  if (!isOnlyAddingVotes) return true;
  return !finding.votes || hasLostVotes(finding) || (prover !== undefined && finding.proof?.test === undefined);
}

/** A finding that verifiers no longer uphold is resolved, provided that the code has changed. */
function withHistory(finding: Unnumbered, earlier: Earlier | undefined): Unnumbered {
  if (finding.verdict !== "refuted" || finding.history === "resolved") return finding;
  const isResolved = finding.history === "still-open" && !earlier?.isSameState;
  return { ...finding, history: isResolved ? "resolved" : undefined };
}
