import { join } from "node:path";
import type { AgentToolResult, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { addUsage, NO_USAGE, spawnDepth } from "pi-workbench-core/agents";
import { setExitStatus } from "pi-workbench-core/host";
import { numbered, standing } from "../findings/finding.ts";
import { costOf, exitStatus, type ReviewReport } from "../findings/report.ts";
import type { ReportInput } from "../findings/schemas.ts";
import { reportForModel } from "../output/text.ts";
import { locateAll, workingCode } from "../scope/code.ts";
import { publish } from "../session/publish.ts";
import type { ReviewSession } from "../session/state.ts";
import { BranchMemory, newRecord } from "../store/memory.ts";

export async function reviewReport(
  session: ReviewSession,
  input: ReportInput,
  ctx: ExtensionContext,
): Promise<AgentToolResult<unknown>> {
  if (session.takeReport) {
    await session.takeReport(input);
    const text = "Recorded. The report is completed and shown once your edits have been checked, so stop here.";
    return { content: [{ type: "text", text }], details: {} };
  }
  if (input.outcomes?.length) {
    throw new Error("No command is waiting for outcomes. Give each finding in full, with its outcome, in findings.");
  }
  const code = await workingCode(ctx.cwd);
  const findings = await locateAll(code, input.findings);
  const published = await publish(session, {
    share: input.share,
    draft: {
      level: input.level,
      root: code.root,
      scope: "as the agent reported it",
      findings: numbered(findings),
      problems: input.failures ?? [],
      coverage: { files: input.files ?? [], skipped: [], finders: [] },
      cost: costOf(session.unreported.splice(0).reduce(addUsage, NO_USAGE)),
    },
  });
  // A child's exit status tells its parent whether it ran, not what it found.
  if (spawnDepth() === 0) {
    setExitStatus(ctx, exitStatus(published.report));
    await offerToFindings(published.report);
  }
  // pi-lens refuses an edit of lines that no `searchReads` has named.
  const searchReads = standing(published.report)
    .filter(({ anchor }) => anchor)
    .map(({ file, line }) => ({ file: join(code.root, file), startLine: line, endLine: line }));
  return {
    content: [{ type: "text", text: reportForModel(published, ctx.cwd) }],
    details: { ...published, searchReads },
  };
}

async function offerToFindings(report: ReviewReport): Promise<void> {
  try {
    await (await BranchMemory.open(report.root)).save(newRecord(report));
  } catch {
    // The skill also works outside a repository, and its report has been saved already.
  }
}
