import { oneLine } from "pi-workbench-core/host";
import { joinParts } from "../reports/json.ts";
import type { Entry, Place } from "../reports/model.ts";
import { groupOf } from "../reports/rank.ts";
import type { Locator } from "./locator.ts";

const BOUNDED = { copies: 3, chain: 12, text: 240 };

/** The places that an entry's line names. */
export function shownPlaces(entry: Entry, bounded: boolean): Place[] {
  return bounded ? entry.places.slice(0, entry.relation === "chain" ? BOUNDED.chain : BOUNDED.copies) : entry.places;
}

/** An entry on one line: where it is, what it is, and a note. */
export function describeEntry(entry: Entry, locator: Locator, bounded: boolean, severity = entry.severity): string {
  const clip = (text: string): string => oneLine(text, bounded ? BOUNDED.text : undefined);
  const shown = shownPlaces(entry, bounded);
  const labels = shown.map((place) => clip(locator.label(place)));
  if (shown.length < entry.places.length) labels.push(`+${entry.places.length - shown.length} more`);
  const [first, ...others] = labels;
  const detail = clip(joinParts([severity, entry.note]));
  const isChain = entry.relation === "chain" && shown[0];
  const where = isChain ? [...labels, clip(locator.path(isChain))].join(" → ") : first;
  const elsewhere =
    !isChain && others.length > 0 && `${entry.relation === "copies" ? "≈" : "also"} ${others.join(", ")}`;
  const line = joinParts([where, clip(entry.subject), elsewhere], " ");
  return line ? joinParts([line, detail && `(${detail})`], " ") : detail || clip(JSON.stringify(entry.raw));
}

/**
 * Lists entries under their headings. Whatever a whole section shares is said once.
 * `all` is the list that `entries` were taken from.
 */
export function listEntries(
  entries: readonly Entry[],
  all: readonly Entry[],
  locator: Locator,
  bounded: boolean,
): string[] {
  const totals = Map.groupBy(all, groupOf);
  const clip = (text: string): string => oneLine(text, bounded ? 2 * BOUNDED.text : undefined);
  return [...Map.groupBy(entries, groupOf)].flatMap(([group, members]) => {
    const isShared = (field: "severity" | "action"): boolean =>
      members.every((member) => member[field] === members[0]?.[field]);
    const severity = isShared("severity") && members[0]?.severity;
    // Advice that differs mostly repeats each entry's name, so the first stands for the rest.
    const action =
      members[0]?.action && joinParts([members[0].action, !isShared("action") && "(advice for the first)"], " ");
    const total = totals.get(group)?.length ?? members.length;
    const count = members.length < total ? `${members.length} of ${total}` : String(total);
    const lines = ["", clip(joinParts([`${group} (${joinParts([count, severity])})`, action], ": "))];
    const said = new Set([""]);
    for (const entry of members) {
      lines.push(`  ${describeEntry(entry, locator, bounded, severity ? "" : entry.severity)}`);
      if (!said.has(entry.evidence)) lines.push(`    ${clip(entry.evidence)}`);
      said.add(entry.evidence);
    }
    return lines;
  });
}
