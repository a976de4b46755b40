import { oneLine } from "pi-workbench-core/host";
import { joinParts, nonEmpty } from "../reports/json.ts";
import type { Entry, Place } from "../reports/model.ts";
import { groupOf } from "../reports/rank.ts";
import type { Locator } from "./locator.ts";

/** `full` leaves nothing out. `bounded` caps each entry. `dense` also abbreviates, for a long page in the model's context. */
type Style = "full" | "bounded" | "dense";

interface Page {
  locator: Locator;
  style: Style;
  /** The caveats and the evidence that stand further up. */
  said: Set<string>;
}

const MAX_PLACES = 12;
const MAX_TEXT = 240;

/** The places that an entry's line gives an anchor for. */
export function shownPlaces({ places, relation }: Entry, style: Style): Place[] {
  if (style === "full") return places;
  return places.slice(0, style === "bounded" || relation === "chain" ? MAX_PLACES : 1);
}

function clip(text: string, style: Style, length = MAX_TEXT): string {
  return oneLine(text, style === "full" ? undefined : length);
}

/** An entry on one line: where it is, what it is, and a note. */
export function describeEntry(entry: Entry, locator: Locator, style: Style): string {
  const labels = shownPlaces(entry, style).map((place) => clip(locator.label(place), style));
  const unlisted = entry.places.length - labels.length;
  if (unlisted > 0) labels.push(`+${unlisted} more`);
  const subject = clip(entry.subject, style);
  const note = clip(entry.note, style);
  const [first] = entry.places;
  const [start, ...others] = labels;
  const sign = entry.relation === "copies" ? "≈" : "also";
  const parts =
    entry.relation === "chain" && first
      ? [[...labels, clip(locator.path(first), style)].join(" → "), subject]
      : [start, subject, others.length > 0 && `${sign} ${others.join(", ")}`];
  const line = joinParts(parts, " ");
  return line ? joinParts([line, note && `(${note})`], " ") : note || clip(JSON.stringify(entry.raw), style);
}

/** The same in fewer tokens. The path is left out where it is `pathAbove`. */
function abbreviateEntry(entry: Entry, locator: Locator, pathAbove?: string): string {
  const { places, relation, brief, note } = entry;
  const [first, second] = places;
  if (!first || relation === "chain") return describeEntry(entry, locator, "dense");
  // A copy has to be read before it can be edited, so its line number is enough.
  const twin = relation === "copies" && second && locator.label(second, second.path === first.path);
  const unlisted = places.length - (twin ? 2 : 1);
  const isCounted = unlisted > 0 && !brief?.countsPlaces;
  const where = locator.label(first, first.path === pathAbove);
  const parts = [where, brief?.subject ?? entry.subject, brief ? brief.note : note && `(${note})`, twin && `~ ${twin}`];
  const clipped = nonEmpty(parts).map((part) => clip(part, "dense"));
  return joinParts([...clipped, isCounted && `+${unlisted}`], " ");
}

/** Lists entries under their headings. `all` is the list that they were taken from. */
export function listEntries(
  entries: readonly Entry[],
  all: readonly Entry[],
  locator: Locator,
  style: Style,
): string[] {
  const groups = Map.groupBy(entries, groupOf);
  const totals = entries.length === all.length ? groups : Map.groupBy(all, groupOf);
  const page = { locator, style, said: new Set([""]) };
  return [...groups].flatMap(([group, members]) => [
    "",
    clip(headingOf(group, members, totals.get(group)?.length ?? members.length, style), style, 2 * MAX_TEXT),
    ...listDoubts(members, page),
    ...listMembers(members, page),
  ]);
}

// How grave a finding would be says little until it has been checked.
function severityOf(entry: Entry | undefined, style: Style): string | undefined {
  return style === "dense" && entry?.standing === "check" ? undefined : entry?.severity;
}

function headingOf(group: string, members: Entry[], total: number, style: Style): string {
  const [first] = members;
  const facts = [
    members.length < total ? `${members.length} of ${total}` : String(total),
    members.every(({ severity }) => severity === first?.severity) && severityOf(first, style),
    style === "dense" && first?.brief?.legend,
  ];
  // Advice that differs mostly repeats each entry's name, so the first stands for the rest.
  const isExample = members.some((member) => member.action !== first?.action);
  // "To check" and its reason are advice enough.
  const action = first?.standing !== "check" && first?.action;
  const advice = action && joinParts([isExample && "e.g.", action], " ");
  return joinParts([`${group} (${joinParts(facts)})`, advice], ": ");
}

/** Each caveat once on a page, with the setting for the first entry that it concerns. */
function listDoubts(members: Entry[], { style, said }: Page): string[] {
  const lines: string[] = [];
  for (const { doubt } of members) {
    if (!doubt || said.has(doubt.why)) continue;
    said.add(doubt.why);
    lines.push(clip(`${doubt.why} ${doubt.settle}`, style, 2 * MAX_TEXT));
  }
  return lines;
}

// Whatever several entries share is said once.
function listMembers(members: Entry[], page: Page): string[] {
  const { style } = page;
  const isMixed = members.some((member) => severityOf(member, style) !== severityOf(members[0], style));
  const runs = Map.groupBy(members, (member) =>
    joinParts([isMixed && (member.severity || "unrated"), style === "dense" && member.brief?.heading]),
  );
  return [...runs].flatMap(([heading, entries]) =>
    nonEmpty([heading && `${clip(heading, style)}:`, ...listRun(entries, page)]),
  );
}

function listRun(entries: Entry[], { locator, style, said }: Page): string[] {
  const isDense = style === "dense";
  const indent = isDense ? " " : "  ";
  const pathOf = (entry?: Entry): string | undefined => entry?.places[0]?.path;
  const ordered = isDense ? [...Map.groupBy(entries, pathOf).values()].flat() : entries;
  return ordered.flatMap((entry, index) => {
    const pathAbove = pathOf(ordered[index - 1]);
    const line = indent + (isDense ? abbreviateEntry(entry, locator, pathAbove) : describeEntry(entry, locator, style));
    // Security evidence is one sentence for each kind of sink, with the name of the call filled in.
    const gist = isDense ? entry.evidence.replace(/(?<=\s)\S+\(\)/g, "") : entry.evidence;
    if (said.has(gist)) return line;
    said.add(gist);
    return [line, `${indent}  ${clip(entry.evidence, style, 2 * MAX_TEXT)}`];
  });
}
