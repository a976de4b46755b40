import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { setExitStatus, showOutput } from "../host/output.ts";
import { messageOf } from "../host/text.ts";
import type { WorkbenchMember } from "../protocol/workbench.ts";
import { withProgress } from "../ui/progress/index.ts";
import { CancelledError } from "../ui/progress/view.ts";
import { describeSurvey } from "./report.ts";
import { editSettings, parseScope } from "./settings-command.ts";
import { survey } from "./survey.ts";

const OUTPUT_TYPE = "workbench";
const USAGE = "Usage: /workbench, or /workbench settings [global|project]";

interface Invocation {
  pi: ExtensionAPI;
  ctx: ExtensionCommandContext;
  members: WorkbenchMember[];
  /** Aborted when Pi ends or replaces the session. */
  closed: AbortSignal;
}

export async function runWorkbench(args: string, { pi, ctx, members, closed }: Invocation): Promise<void> {
  const [action = "", ...rest] = args.trim().split(/\s+/);
  try {
    if (action === "settings") {
      await editSettings(pi, ctx, { members, scope: parseScope(rest.join(" "), USAGE), outputType: OUTPUT_TYPE });
      return;
    }
    if (action !== "") throw new Error(USAGE);
    const view = { title: "Looking for settings, checks and programs…", closed };
    const data = await withProgress(ctx, view, ({ signal }) => survey(pi, ctx, members, signal));
    await showOutput(pi, ctx, { type: OUTPUT_TYPE, text: describeSurvey(data, ctx.cwd), data });
  } catch (error) {
    if (closed.aborted || error instanceof CancelledError) return;
    setExitStatus(ctx, 1);
    await showOutput(pi, ctx, { type: OUTPUT_TYPE, level: "error", text: messageOf(error) });
  }
}
