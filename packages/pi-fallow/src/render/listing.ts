import { oneLine } from "pi-workbench-core/host";
import { joinParts, present } from "../reports/json.ts";
import type { Entry, Place } from "../reports/model.ts";
import { groupOf } from "../reports/rank.ts";
import type { Locator } from "./locator.ts";

const BOUNDED = { copies: 3, chain: 12, text: 240 };

/** The places that an entry's line names. */
export function shownPlaces(entry: Entry, bounded: boolean): Place[] {
  return bounded ? entry.places.slice(0, entry.relation === "chain" ? BOUNDED.chain : BOUNDED.copies) : entry.places;
}

export function describePlaces(entry: Entry, locator: Locator, bounded: boolean): string {
  const shown = shownPlaces(entry, bounded);
  const labels = shown.map((place) => locator.label(place));
  if (shown.length < entry.places.length) labels.push(`+${entry.places.length - shown.length} more`);
  const [first] = shown;
  return entry.relation === "chain" && first ? [...labels, locator.path(first)].join(" → ") : labels.join(", ");
}

/**
 * Lists entries under their headings, one line each. Whatever a whole section shares is said once, in its heading.
 * `all` is the list that `entries` were taken from.
 */
export function listEntries(
  entries: readonly Entry[],
  all: readonly Entry[],
  locator: Locator,
  bounded: boolean,
): string[] {
  const totals = Map.groupBy(all, groupOf);
  const clip = (text: string): string => oneLine(text, bounded ? BOUNDED.text : undefined);
  return [...Map.groupBy(entries, groupOf)].flatMap(([group, members]) => {
    const shared = (field: "severity" | "action"): string =>
      members.every((member) => member[field] === members[0]?.[field]) ? (members[0]?.[field] ?? "") : "";
    const [severity, action] = [shared("severity"), shared("action")];
    const total = totals.get(group)?.length ?? members.length;
    const count = members.length < total ? `${members.length} of ${total}` : String(total);
    const lines = ["", clip(joinParts([`${group} (${joinParts([count, severity])})`, action], ": "))];
    // Advice that only repeats each entry's name is noise, so a mixed section gives its first as an example.
    if (!action && members[0]?.action) lines[1] += clip(`: for the first, ${lowerFirst(members[0].action)}`);
    const said = new Set<string>();
    for (const entry of members) {
      const detail = joinParts([!severity && entry.severity, entry.note]);
      const places = oneLine(describePlaces(entry, locator, bounded), bounded ? 4 * BOUNDED.text : undefined);
      const row = joinParts(
        [places, clip(entry.subject), detail && (entry.subject || places ? `(${clip(detail)})` : clip(detail))],
        " ",
      );
      const isNews = entry.evidence && !said.has(entry.evidence);
      said.add(entry.evidence);
      lines.push(
        ...present([
          `  ${row || clip(JSON.stringify(entry.raw))}`,
          isNews && `    ${oneLine(entry.evidence, bounded ? 2 * BOUNDED.text : undefined)}`,
        ]),
      );
    }
    return lines;
  });
}

function lowerFirst(sentence: string): string {
  return sentence.charAt(0).toLowerCase() + sentence.slice(1);
}
