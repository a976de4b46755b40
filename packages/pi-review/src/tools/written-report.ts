// How an agent reports when `review_report` is not declared to it.
import { validateToolArguments } from "@earendil-works/pi-ai";
import type { AgentEndEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, setExitStatus, showOutput, textOf } from "pi-workbench-core/host";
import { EXIT_UNFINISHED } from "../findings/report.ts";
import { prepareReport, reportParameters } from "../findings/schemas.ts";
import type { ReviewSession } from "../session/state.ts";
import { PACKAGE_NAME } from "../store/files.ts";
import { reviewReport } from "./review-report.ts";

const REPORT_BLOCK = /^```review_report\r?\n(.*?)^```/ms;

/** Takes a `review_report` block in the agent's last answer as a call of that tool. */
export async function takeWrittenReport(
  session: ReviewSession,
  { messages }: AgentEndEvent,
  ctx: ExtensionContext,
): Promise<void> {
  const answer = textOf(messages.findLast((message) => message.role === "assistant")?.content ?? []);
  const json = REPORT_BLOCK.exec(answer)?.[1];
  if (json === undefined) return;
  try {
    const name = "review_report";
    const input = validateToolArguments(
      { name, description: "", parameters: reportParameters },
      { type: "toolCall", id: "", name, arguments: prepareReport(JSON.parse(json)) },
    );
    const text = textOf((await reviewReport(session, input, ctx)).content);
    if (!session.takeReport) await showOutput(session.pi, ctx, { type: PACKAGE_NAME, text });
  } catch (error) {
    const text = `The agent's report was not accepted. ${messageOf(error)}`;
    await showOutput(session.pi, ctx, { type: PACKAGE_NAME, level: "error", text });
    if (!session.takeReport) setExitStatus(ctx, EXIT_UNFINISHED);
  }
}
