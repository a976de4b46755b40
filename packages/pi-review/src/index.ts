import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type ExtensionAPI, getAgentDir, hasTrustRequiringProjectResources } from "@earendil-works/pi-coding-agent";
import { answer, joinWorkbench, lazy, registerOutputRenderer, removeLeftoversAtStart } from "pi-workbench-core/entry";
import type { ReviewSession } from "./session/state.ts";
import { registerTools } from "./tools/register.ts";

const loadCodeReview = lazy(() => import("./commands/code-review.ts"));
const loadCodeSimplify = lazy(() => import("./commands/code-simplify.ts"));
const loadFindings = lazy(() => import("./commands/findings.ts"));
const loadCompletion = lazy(() => import("./commands/completion.ts"));
const loadRequest = lazy(() => import("./commands/review-request.ts"));
const loadJournal = lazy(() => import("./safety/journal.ts"));
const loadWorkbenchPart = lazy(async () => (await import("./commands/workbench.ts")).WORKBENCH_PART);

export default function piReview(pi: ExtensionAPI): void {
  const closing = new AbortController();
  const journalDirectory = join(getAgentDir(), "pi-review-unfinished");
  const session: ReviewSession = {
    pi,
    closed: closing.signal,
    cwd: process.cwd(),
    hadProjectResources: false,
    journalDirectory,
    unreported: [],
    undeclared: new Set(),
  };
  registerTools(session);
  registerOutputRenderer(pi, "pi-review");
  removeLeftoversAtStart(pi);
  joinWorkbench(pi, { name: "pi-review", url: import.meta.url, load: loadWorkbenchPart });

  pi.on("session_start", async (_event, ctx) => {
    session.cwd = ctx.cwd;
    session.hadProjectResources = hasTrustRequiringProjectResources(ctx.cwd);
    const hasNotes = existsSync(journalDirectory) && readdirSync(journalDirectory).length > 0;
    if (hasNotes) await (await loadJournal()).reportUnfinished(journalDirectory, pi, ctx);
  });
  pi.on("session_shutdown", async () => {
    closing.abort();
    await session.changingFiles;
    await session.remembering;
  });

  pi.registerCommand("code-review", {
    description: "Review a change: [low|medium|high|xhigh|max] [--fix] [--prove] [--help] [target] [paths…]",
    getArgumentCompletions: async (typed) => (await loadCompletion()).completeReview(typed, session.cwd),
    handler: async (input, ctx) => (await loadCodeReview()).codeReview(session, ctx, input),
  });
  pi.registerCommand("code-simplify", {
    description: "Clean up a change, and undo whatever breaks the project's check: [target] [paths…]",
    getArgumentCompletions: async (typed) => (await loadCompletion()).completeSimplify(typed, session.cwd),
    handler: async (input, ctx) => (await loadCodeSimplify()).codeSimplify(session, ctx, input),
  });
  pi.registerCommand("findings", {
    description: "Work through the last review: [fix|dismiss|reopen|undo|history|--help] [F1…]",
    getArgumentCompletions: async (typed) => (await loadCompletion()).completeFindings(typed, session.cwd),
    handler: async (input, ctx) => (await loadFindings()).findings(session, ctx, input),
  });

  answer(pi.events, "reviewAvailable", () => true);
  answer(pi.events, "review", async (request) => (await loadRequest()).answerReview(session, request));
  answer(pi.events, "openFindings", async (request) => (await loadRequest()).answerOpenFindings(session, request));
}
