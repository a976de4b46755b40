import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { lazy, registerOutputRenderer, removeLeftoversAtStart } from "pi-workbench-core/entry";
import { answer } from "pi-workbench-core/protocol";
import { createSession, hasUnfinishedEdits, OUTPUT_TYPE } from "./session.ts";
import { registerTools } from "./tools/register.ts";

const loadCodeReview = lazy(() => import("./commands/code-review.ts"));
const loadCodeSimplify = lazy(() => import("./commands/code-simplify.ts"));
const loadArguments = lazy(() => import("./commands/arguments.ts"));
const loadRequest = lazy(() => import("./pipeline/request.ts"));
const loadJournal = lazy(() => import("./safety/journal.ts"));

export default function piReview(pi: ExtensionAPI): void {
  const session = createSession(pi);
  registerTools(session);
  registerOutputRenderer(pi, OUTPUT_TYPE);
  removeLeftoversAtStart(pi);
  pi.on("session_start", async (_event, ctx) => {
    if (hasUnfinishedEdits()) await (await loadJournal()).reportUnfinished(pi, ctx);
  });

  pi.registerCommand("code-review", {
    description: "Review a change: [low|medium|high|xhigh|max] [--fix] [--comment] [--share] [<target>]",
    getArgumentCompletions: async (typed) => (await loadArguments()).completeReviewArguments(typed),
    handler: async (input, ctx) => (await loadCodeReview()).codeReview(session, ctx, input),
  });
  pi.registerCommand("code-simplify", {
    description: "Clean up a change, and undo whatever breaks the project's check: [<target>]",
    handler: async (input, ctx) => (await loadCodeSimplify()).codeSimplify(session, ctx, input),
  });

  answer(pi.events, "reviewAvailable", () => true);
  answer(pi.events, "review", async (request) => (await loadRequest()).answerReview(session, request));
}
