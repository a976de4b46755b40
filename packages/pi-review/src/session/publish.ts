import { SourceReader } from "pi-workbench-core/anchors";
import { lazy } from "pi-workbench-core/entry";

import { ask } from "pi-workbench-core/protocol";
import { citedText, excerptLine, type Finding } from "../findings/finding.ts";
import { type Draft, type Published, reportOf } from "../findings/report.ts";

import { saveFile } from "../store/files.ts";
import type { ReviewSession } from "./state.ts";

const loadPage = lazy(() => import("../output/page.ts"));

/** The one way out for every review and clean-up: anchors the findings, then saves the report. */
export async function publish(
  session: ReviewSession,
  { draft, share }: { draft: Draft; share?: boolean },
): Promise<Published> {
  const findings = await anchored(session, draft.root, draft.findings);
  const report = reportOf({ ...draft, findings });
  const path = await saveFile(`${JSON.stringify(report, null, 2)}\n`, "json");
  const pagePath = share ? await saveFile((await loadPage()).reportPage(report), "html") : undefined;
  return { report, path, pagePath };
}

/** Gives an anchor to each finding whose line is still as it was reviewed, and tells `edit` about them. */
export async function anchored({ pi }: ReviewSession, root: string, findings: Finding[]): Promise<Finding[]> {
  const reader = new SourceReader(root);
  const result: Finding[] = [];
  for (const finding of findings) {
    const { file, line, excerpt } = finding;
    const now = (await reader.read(file))?.lines ?? [];
    // A short line such as a closing brace says little, so its neighbours must agree too.
    const witnesses = citedText(finding).trim().length > 8 ? [line] : [line - 1, line, line + 1];
    const isIntact = witnesses.every(
      (at) => excerptLine(now[at - 1] ?? "") === (excerpt.lines[at - excerpt.firstLine] ?? ""),
    );
    result.push({ ...finding, anchor: isIntact ? await reader.anchor(file, line) : undefined });
  }
  const files = reader.shown();
  if (files.length > 0) await ask(pi.events, "anchorsShown", { files });
  return result;
}
