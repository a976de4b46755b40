import type { FindingList, Tally } from "pi-workbench-core/ui/navigator";
import type { Locator } from "../render/locator.ts";
import { describeFold, foldsOf, overviewOf } from "../render/overview.ts";
import { shortVerdictOf, verdictOf, whereSaved } from "../render/summary.ts";
import { warningsOf } from "../render/warnings.ts";
import type { Entry, Report } from "../reports/model.ts";
import { severityRank } from "../reports/rank.ts";
import { drawDetails } from "./details.ts";
import { type Excerpt, loadExcerpts } from "./excerpts.ts";
import type { Exit } from "./exit.ts";
import { itemsOf } from "./items.ts";
import { commandsFor, keyHintsFor, type PromptOptions } from "./keys.ts";

interface View {
  title: string;
  locator: Locator;
  prompt: PromptOptions;
}

/** A report as core's navigator shows it. */
export function listOf(report: Report, { title, locator, prompt }: View): FindingList<Entry, Exit> {
  return {
    title,
    // The overview counts what is folded.
    headline: report.headline ? verdictOf(report) : shortVerdictOf(report),
    shortHeadline: shortVerdictOf(report),
    overview: overviewFor(report),
    warnings: warningsOf(report),
    statements: report.answer,
    footnote: whereSaved(report),
    items: itemsOf(report),
    asides: { adjective: "informational", plural: "informational records", shownAtFirst: report.showRecords },
    severityRank,
    commands: commandsFor(prompt),
    hints: keyHintsFor(report),
    status: () =>
      prompt.fullDetail
        ? { text: "[x] full JSON: uses far more model context", colour: "warning" }
        : { text: "[ ] full JSON", colour: "muted" },
    details(entry, redraw) {
      let excerpts: Excerpt[] | undefined;
      void loadExcerpts(entry, locator)
        .catch(() => [])
        .then((loaded) => {
          excerpts = loaded;
          redraw();
        });
      return (canvas) => drawDetails(entry, excerpts, canvas);
    },
  };
}

function overviewFor(report: Report): Tally[] {
  const counts = [...foldsOf(report)].map(([fold, entries]) => describeFold(fold, entries));
  if (counts.length === 0) return overviewOf(report);
  return [...overviewOf(report), { label: report.isUnfolded ? "Also" : "Folded (G)", counts }];
}
