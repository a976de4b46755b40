// Stands in for the model, so that `--scripted` measures only the running and judging of reproductions.
import { answerReviewer, createSandbox, reviewerOf, writeFiles } from "../testkit/index.ts";
import type { Case } from "./case.ts";
import { REPRODUCTIONS } from "./reproductions.ts";

// One false reproduction runs until it is stopped.
const TIMEOUT_SECONDS = 20;

/** The environment of a Pi whose finder accuses the change, and whose verifier runs the case's test and confirms. */
export async function scriptedEnvironment({ name, file, bug }: Case): Promise<NodeJS.ProcessEnv> {
  const findings = [{ file, line: bug?.lines[0] ?? 1 }];
  const { env, agentDir } = await createSandbox({
    script: (request) => {
      const hasRun = request.messages.some(({ role }) => role === "tool");
      if (reviewerOf(request)?.role === "verifier" && !hasRun)
        return { tool: "run_reproduction", args: REPRODUCTIONS[name] };
      return answerReviewer(request, { findings });
    },
  });
  writeFiles(agentDir, { "review/settings.json": JSON.stringify({ verifyTimeoutSeconds: TIMEOUT_SECONDS }) });
  return env;
}
