import { expect, it } from "vitest";
import { assertStoryEndedWell } from "../demo/outcome.ts";
import { runStory } from "../demo/story.ts";
import { conversationFaults, PROVIDERS, reviewerOf } from "../testkit/index.ts";

it.each(PROVIDERS)("runs the demo's story from plan to clean review on %s", async (provider) => {
  // Each reviewer is a Pi of its own, so only one provider gets the default number of them.
  const run = await runStory({ provider, effort: provider === "anthropic" ? "medium" : "low" });
  await assertStoryEndedWell(run);
  const own = run.requests.filter((request) => !reviewerOf(request));
  const approval = own.findIndex(({ tools }) => tools.every((tool) => tool.function.name !== "write_plan"));
  expect([own.slice(0, approval), own.slice(approval)].map(conversationFaults)).toEqual([[], []]);
  // The task, the approval and the findings to fix.
  expect(own.filter(({ wire }) => wire.charged)).toHaveLength(provider === "github-copilot" ? 3 : 0);
});
