import type { Item } from "pi-workbench-core/ui/navigator";
import { identityOf, isPast } from "../history/compare.ts";
import { countsByKind, describeFold, foldsOf } from "../render/overview.ts";
import { searchText } from "../render/paging.ts";
import { joinParts } from "../reports/json.ts";
import { createEntry, type Entry, type Fold, type Place, type Report } from "../reports/model.ts";
import { groupOf } from "../reports/rank.ts";

const SIGNS = { chain: "→ ", copies: "≈ ", none: "also " };
const MAX_OTHER_PLACES = 5;

/** The navigator's rows: what changed, the other findings, each fold with its members, and last the records. */
export function itemsOf(report: Report): Item<Entry>[] {
  const { findings, records, isUnfolded } = report;
  const seen = new Map<string, number>();
  const current = new Set(findings);
  const toItem = (entry: Entry): Item<Entry> => {
    const identity = `${isPast(entry)} ${entry.section} ${identityOf(entry)}`;
    const occurrence = seen.get(identity) ?? 0;
    seen.set(identity, occurrence + 1);
    const foldedInto = isUnfolded ? undefined : entry.fold;
    return { ...rowOf(entry), key: `${identity} ${occurrence}`, isFinding: current.has(entry), foldedInto };
  };
  const leads = ({ status }: Entry): boolean => status === "new" || status === "resolved";
  const open = [...[...findings, ...records].filter(leads), ...findings.filter((one) => !leads(one) && !one.fold)];
  const folded = [...foldsOf(report)].flatMap(([fold, entries]) => {
    const members = entries.map(toItem);
    return isUnfolded ? members : [foldRow(fold, entries), ...members];
  });
  return [...open.map(toItem), ...folded, ...records.filter((record) => !leads(record)).map(toItem)];
}

function rowOf(entry: Entry): Omit<Item<Entry>, "key" | "isFinding"> {
  const [place] = entry.places;
  // The far end of a clone's row is cut off first, and two groups that start at one line differ in their size.
  const notes = entry.relation === "copies" ? [entry.note, otherPlaces(entry)] : [otherPlaces(entry), entry.note];
  return {
    value: entry,
    group: groupOf(entry),
    severity: entry.severity,
    place: joinParts([place?.path, place?.line?.toString()], ":"),
    subject: entry.subject,
    note: joinParts(notes, entry.relation === "copies" ? " " : " · "),
    searchText: searchText(entry),
  };
}

function foldRow(fold: Fold, entries: Entry[]): Item<Entry> {
  const summary = { subject: describeFold(fold, entries), note: countsByKind(entries).join(", ") };
  return { ...rowOf(createEntry("Folded", summary)), key: fold, isFinding: false, isFold: true };
}

function otherPlaces({ places, relation }: Entry): string {
  const [first, ...others] = places;
  if (others.length === 0) return "";
  const names = others.slice(0, MAX_OTHER_PLACES).map((place) => {
    const name = place.path === first?.path ? "" : shortestName(place, places);
    return place.line && relation !== "chain" ? `${name}:${place.line}` : name;
  });
  if (others.length > names.length) names.push(`+${others.length - names.length}`);
  return SIGNS[relation ?? "none"] + names.join(relation === "chain" ? " → " : ", ");
}

/** As much of the end of a path as tells it from the others: `a/index.ts` beside `b/index.ts`. */
function shortestName({ path }: Place, places: readonly Place[]): string {
  const segments = path.split("/");
  const isShared = (name: string): boolean =>
    places.some((other) => other.path !== path && `/${other.path}`.endsWith(`/${name}`));
  const names = segments.map((_, index) => segments.slice(-index - 1).join("/"));
  return names.find((name) => !isShared(name) && !/^index\.\w+$/.test(name)) ?? path;
}
