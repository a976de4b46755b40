import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, setExitStatus } from "pi-workbench-core/host";
import { buildRequest } from "../commands/request.ts";
import { helpText, parseSlash } from "../commands/slash.ts";
import { analyse, FAILED_RUN } from "../runner/analyse.ts";
import type { Session } from "../session.ts";
import { presentReport, say } from "./present.ts";

export async function runCommand(session: Session, input: string, ctx: ExtensionContext): Promise<void> {
  const invocation = { session, ctx };
  try {
    const command = parseSlash(input, process.env.PI_FALLOW_DEFAULT_COMMAND);
    const call = command.kind === "call" ? command.call : command.kind === "rerun" ? session.lastCall : undefined;
    if (!call) return await say(invocation, { text: helpText() });
    const request = await buildRequest(call, ctx.cwd);
    session.lastCall = call;
    const { report } = await analyse(session.runner, request, { signal: session.ending });
    await presentReport(invocation, report, { extent: "all" });
    setExitStatus(ctx, report.run.exitCode);
  } catch (error) {
    await say(invocation, { text: messageOf(error), level: "error" });
    setExitStatus(ctx, FAILED_RUN);
  }
}
