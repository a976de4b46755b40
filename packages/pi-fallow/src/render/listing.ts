import { oneLine } from "pi-workbench-core/host";
import { joinParts } from "../reports/json.ts";
import type { Entry, Place } from "../reports/model.ts";
import { groupOf } from "../reports/rank.ts";
import type { Locator } from "./locator.ts";

/** `full` leaves nothing out. `bounded` caps each entry. `dense` also abbreviates, for a long page in the model's context. */
type Style = "full" | "bounded" | "dense";

const MAX_PLACES = 12;
const MAX_TEXT = 240;

/** The places that an entry's line names. */
export function shownPlaces({ places, relation }: Entry, style: Style): Place[] {
  if (style === "full") return places;
  return places.slice(0, style === "bounded" || relation === "chain" ? MAX_PLACES : relation === "copies" ? 2 : 1);
}

/** An entry on one line: where it is, what it is, and a note. */
export function describeEntry(entry: Entry, locator: Locator, style: Style): string {
  const clip = (text: string): string => oneLine(text, style === "full" ? undefined : MAX_TEXT);
  const [first, ...others] = shownPlaces(entry, style);
  const isChain = entry.relation === "chain";
  const labels = others.map((place) =>
    clip(locator.label(place, style === "dense" && !isChain && place.path === first?.path)),
  );
  const unlisted = entry.places.length - others.length - 1;
  if (unlisted > 0) labels.push(`+${unlisted} more`);
  const start = first && clip(locator.label(first));
  const where = isChain && first ? [start, ...labels, clip(locator.path(first))].join(" → ") : start;
  const sign = others.length > 0 && (entry.relation === "copies" ? "≈" : "also");
  const elsewhere = !isChain && joinParts([sign, labels.join(", ")], " ");
  const line = joinParts([where, clip(entry.subject), elsewhere], " ");
  if (style === "dense" && entry.figures) return `${line} ${entry.figures.values}`;
  const note = clip(entry.note);
  return line ? joinParts([line, note && `(${note})`], " ") : note || clip(JSON.stringify(entry.raw));
}

/** Lists entries under their headings. `all` is the list that they were taken from. */
export function listEntries(
  entries: readonly Entry[],
  all: readonly Entry[],
  locator: Locator,
  style: Style,
): string[] {
  const totals = Map.groupBy(all, groupOf);
  return [...Map.groupBy(entries, groupOf)].flatMap(([group, members]) =>
    listSection(group, members, totals.get(group)?.length ?? members.length, locator, style),
  );
}

// Whatever several entries share is said once.
function listSection(group: string, members: Entry[], total: number, locator: Locator, style: Style): string[] {
  const clip = (text: string): string => oneLine(text, style === "full" ? undefined : 2 * MAX_TEXT);
  const [first] = members;
  const bySeverity = Map.groupBy(members, (member) => member.severity);
  const facts = [
    members.length < total ? `${members.length} of ${total}` : String(total),
    bySeverity.size === 1 && first?.severity,
    style === "dense" && first?.figures?.legend,
  ];
  // Advice that differs mostly repeats each entry's name, so the first stands for the rest.
  const isExample = members.some((member) => member.action !== first?.action);
  const advice = first?.action && joinParts([isExample && "e.g.", first.action], " ");
  const lines = ["", clip(joinParts([`${group} (${joinParts(facts)})`, advice], ": "))];
  const indent = style === "dense" ? " " : "  ";
  const said = new Set([""]);
  for (const [severity, entries] of bySeverity) {
    if (bySeverity.size > 1) lines.push(`${clip(severity) || "unrated"}:`);
    for (const entry of entries) {
      lines.push(indent + describeEntry(entry, locator, style));
      // Security evidence is one sentence for each kind of sink, with the name of the call filled in.
      const gist = style === "dense" ? entry.evidence.replace(/(?<=\s)\S+\(\)/g, "") : entry.evidence;
      if (!said.has(gist)) lines.push(`${indent}  ${clip(entry.evidence)}`);
      said.add(gist);
    }
  }
  return lines;
}
