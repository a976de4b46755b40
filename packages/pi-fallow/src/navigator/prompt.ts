import { countOf, oneLine, plainText } from "pi-workbench-core/host";
import { describeEntry, shownPlaces } from "../render/listing.ts";
import type { Locator } from "../render/locator.ts";
import { titleOf, whereSaved } from "../render/summary.ts";
import { warningsOf } from "../render/warnings.ts";
import { joinParts, nonEmpty } from "../reports/json.ts";
import type { Entry, Report } from "../reports/model.ts";

/** The message that asks the agent to work on `entries`. Every one of them is in it. */
export async function buildPrompt(
  report: Report,
  entries: readonly Entry[],
  fullDetail: boolean,
  locator: Locator,
): Promise<string> {
  const style = fullDetail ? "full" : "bounded";
  await locator.load(entries.flatMap((entry) => shownPlaces(entry, style)));
  const items = entries.flatMap((entry, index) =>
    nonEmpty([
      `${index + 1}. [${oneLine(joinParts([entry.type, entry.severity, entry.status]))}] ${describeEntry(entry, locator, style)}`,
      entry.evidence && `   Evidence: ${oneLine(entry.evidence, 400)}`,
      entry.action && `   Suggested: ${oneLine(entry.action, 240)}`,
      fullDetail && `   JSON: ${JSON.stringify(entry.raw)}`,
    ]),
  );
  const notes = nonEmpty([
    ...describeDoubts(entries),
    ...warningsOf(report)
      .slice(0, 5)
      .map((message) => `Warning: ${oneLine(message, 500)}`),
    locator.staleFileCount > 0 && "Some files have changed since the analysis; read them before editing.",
    whereSaved(report),
  ]);
  const request = `Work through ${countOf(entries.length, "finding")} from ${titleOf(report)}. Check each against the code, and trace before you delete anything. Fix the real ones, change nothing else, and tell me which were false alarms.`;
  return plainText([request, "", ...items, "", ...notes].join("\n"));
}

function describeDoubts(entries: readonly Entry[]): string[] {
  const doubts = Map.groupBy(entries, ({ doubt }) => doubt?.why);
  return [...doubts.values()].flatMap(([first]) =>
    first?.doubt ? oneLine(`On ${first.type}: ${first.doubt.why} ${first.doubt.settle}`, 500) : [],
  );
}
