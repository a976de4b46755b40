import type { FindingList, Item } from "pi-workbench-core/ui/navigator";
import { identityOf, isPast } from "../history/compare.ts";
import type { Locator } from "../render/locator.ts";
import { searchText } from "../render/paging.ts";
import { shortVerdictOf, verdictOf, whereSaved } from "../render/summary.ts";
import { joinParts } from "../reports/json.ts";
import type { Entry, Report } from "../reports/model.ts";
import { groupOf, severityRank } from "../reports/rank.ts";
import { drawDetails } from "./details.ts";
import { type Excerpt, loadExcerpts } from "./excerpts.ts";
import { commandsFor, type Exit, keyHintsFor, type PromptOptions } from "./keys.ts";

interface View {
  title: string;
  locator: Locator;
  prompt: PromptOptions;
}

const SIGNS = { chain: "→ ", copies: "≈ ", none: "also " };

/** A report as core's navigator shows it. */
export function listOf(report: Report, { title, locator, prompt }: View): FindingList<Entry, Exit> {
  return {
    title,
    headline: verdictOf(report),
    shortHeadline: shortVerdictOf(report),
    warnings: report.degradations.map(({ message }) => message),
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

function itemsOf({ findings, records }: Report): Item<Entry>[] {
  const seen = new Map<string, number>();
  return [...findings, ...records].map((entry, index) => {
    const identity = `${isPast(entry)} ${entry.section} ${identityOf(entry)}`;
    const occurrence = seen.get(identity) ?? 0;
    seen.set(identity, occurrence + 1);
    const [place] = entry.places;
    return {
      key: `${identity} ${occurrence}`,
      value: entry,
      group: groupOf(entry),
      isFinding: index < findings.length,
      severity: entry.severity,
      place: joinParts([place?.path, place?.line?.toString()], ":"),
      subject: entry.subject,
      note: joinParts([otherPlaces(entry), entry.note], " · "),
      searchText: searchText(entry),
    };
  });
}

function otherPlaces({ places, relation }: Entry): string {
  const names = places.slice(1, 6).map(({ path }) => path.slice(path.lastIndexOf("/") + 1));
  if (names.length === 0) return "";
  return SIGNS[relation ?? "none"] + names.join(relation === "chain" ? " → " : ", ");
}
