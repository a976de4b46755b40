import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { runTurn } from "pi-workbench-core/host/turn";
import { readClaim, readObjection } from "../answer.ts";
import type { FlowEvent, FlowProgress } from "../machine.ts";
import { promptFor } from "../prompts.ts";
import type { StepContext } from "./context.ts";

export function implement(progress: FlowProgress, context: StepContext): Promise<FlowEvent> {
  const { pi, ctx, setup, closed, isResumed } = context;
  return context.watch(async ({ signal }) => {
    const shellCallsBefore = countShellCalls(ctx);
    const turn = await runTurn(pi, ctx, promptFor(setup, progress, ctx.cwd, isResumed), { signal, closed });
    if (turn.status === "interrupted") throw new Error(turn.reason);
    return {
      type: "implemented",
      claim: readClaim(turn.text),
      objection: readObjection(turn.text),
      usedShell: isResumed || countShellCalls(ctx) > shellCallsBefore,
    };
  });
}

function countShellCalls({ sessionManager }: ExtensionContext): number {
  const messages = sessionManager.getBranch().flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
  const results = messages.filter((message) => message.role === "toolResult");
  return results.filter(({ toolName }) => ["bash", "powershell", "codemode"].includes(toolName)).length;
}
