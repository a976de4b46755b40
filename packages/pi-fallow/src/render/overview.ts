import { oneLine } from "pi-workbench-core/host";
import type { Tally } from "pi-workbench-core/ui/navigator";
import type { Entry, Fold, Report, Standing } from "../reports/model.ts";

const LABELS: Record<Standing, string> = {
  fault: "Faults",
  "clean-up": "Clean-up",
  check: "To check",
  candidate: "Unverified",
};
const MAX_LINE_LENGTH = 1500;

/** A count for each kind that is not folded, the surest first. Empty where one heading would say it all. */
export function overviewOf({ findings }: Report): Tally[] {
  const open = findings.filter(({ fold, status }) => !fold && status !== "unchanged");
  const isOneKind = findings.every(({ section, fold }) => !fold && section === findings[0]?.section);
  const byStanding = Map.groupBy(open, ({ standing }) => standing);
  if (isOneKind && byStanding.size <= 1) return [];
  return Object.entries(LABELS).flatMap(([standing, label]) => {
    const entries = byStanding.get(standing as Standing);
    return entries ? { label, counts: countsByKind(entries) } : [];
  });
}

export function foldsOf({ findings }: Pick<Report, "findings">): Map<Fold, Entry[]> {
  const folded = findings.filter((entry): entry is Entry & { fold: Fold } => entry.fold !== undefined);
  return Map.groupBy(folded, ({ fold }) => fold);
}

/** `325 in tests`, `4 inherited`. */
export function describeFold(fold: Fold, { length }: readonly Entry[]): string {
  return fold === "inherited" ? `${length} inherited` : `${length} in ${fold}`;
}

/** `--type` takes these names too. */
export function countsByKind(entries: readonly Entry[]): string[] {
  const kinds = Map.groupBy(entries, ({ section }) => section);
  return [...kinds].map(([section, { length }]) => `${section.toLowerCase()} ${length}`);
}

/** The overview as text, with a line for each fold. */
export function overviewLines(report: Report): string[] {
  const folds = [...foldsOf(report)].map(([fold, entries]) => ({
    label: `${report.isUnfolded ? "Also" : "Folded"}, ${describeFold(fold, entries)}`,
    counts: countsByKind(entries),
  }));
  return [...overviewOf(report), ...folds].map(({ label, counts }) =>
    oneLine(`${label}: ${counts.join(", ")}`, MAX_LINE_LENGTH),
  );
}
