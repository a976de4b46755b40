import { countOf } from "pi-workbench-core/host";
import { nonEmpty } from "../reports/json.ts";
import type { Entry, Report } from "../reports/model.ts";
import { takingTurns } from "../reports/rank.ts";
import { writes } from "../tool.ts";
import { listEntries, shownPlaces } from "./listing.ts";
import type { Locator } from "./locator.ts";
import { foldsOf, overviewLines } from "./overview.ts";
import {
  isFiltered,
  listsFolded,
  NOT_SAVED,
  PAGE_SIZE,
  type Paging,
  pageCall,
  selectEntries,
  sliceOf,
} from "./paging.ts";
import { countsByType, summaryLines, whereSaved } from "./summary.ts";

const MAX_PAGE_CHARACTERS = 24_000;
const MAX_ROOMY_ENTRIES = 25;
const RAW_CHARACTERS = 12_000;
const FIRST: Paging = { offset: 0 };
const DENSE_KEY = "No path: same file. --path, --search, --severity or --type shows more of each.";

/** Every entry, for a person or a log. */
export async function renderAll(report: Report, locator: Locator, paging = FIRST): Promise<string> {
  const matching = selectEntries(report, paging);
  const shown = sliceOf(matching, paging);
  await locator.load(shown.flatMap((entry) => entry.places));
  const command = (flag: string): string => (report.path ? `/fallow page ${report.path} ${flag}` : NOT_SAVED);
  const fold = firstHiddenFold(report, paging);
  return assemble(opening(report, paging, false), listEntries(shown, matching, locator, "full"), [
    changedFiles(report, locator),
    fold && `To list what is folded, add --unfold, or run: ${command(`--in ${fold}`)}`,
    hiddenRecords(report, paging, command("--context")),
    whereSaved(report),
  ]);
}

/** One bounded page that covers every section, with the call that fetches the next. */
export async function renderPage(report: Report, locator: Locator, paging = FIRST): Promise<string> {
  const matching = selectEntries(report, paging);
  const { offset, limit = PAGE_SIZE } = paging;
  const turns = takingTurns(matching).slice(offset, offset + limit);
  // A filter that leaves few entries is how the rest of a clone's copies are reached.
  const style = matching.length > MAX_ROOMY_ENTRIES ? "dense" : "bounded";
  await locator.load(turns.flatMap((entry) => shownPlaces(entry, style)));
  const list = (count: number): string[] => {
    const chosen = new Set<Entry>(turns.slice(0, count));
    return listEntries(
      matching.filter((entry) => chosen.has(entry)),
      matching,
      locator,
      style,
    );
  };
  let count = turns.length;
  while (count > 1 && list(count).join("\n").length > MAX_PAGE_CHARACTERS) count = Math.floor(count * 0.8);
  const left = matching.length - offset - count;
  const next = pageCall(report, { ...paging, limit: limit > PAGE_SIZE ? limit : undefined, offset: offset + count });
  const fold = firstHiddenFold(report, paging);
  return assemble(opening(report, paging, true), list(count), [
    changedFiles(report, locator),
    isFiltered(paging) && `${matching.length} match the filter.`,
    isFiltered(paging) &&
      matching.length === 0 &&
      `Types here: ${countsByType([...report.findings, ...report.records])}`,
    offset > 0 && count === 0 && `Nothing is at offset ${offset}: there are ${matching.length}.`,
    left > 0 && `${left} more: ${next}`,
    style === "dense" && offset === 0 && DENSE_KEY,
    fold && `To list a fold: ${pageCall(report, { ...FIRST, in: fold })}`,
    hiddenRecords(report, paging, pageCall(report, { ...FIRST, type: report.records[0]?.type })),
    // The call for the rest has named it.
    (left <= 0 || !report.path) && whereSaved(report),
  ]);
}

export function renderSummary(report: Report): string {
  const { findings, records } = report;
  return nonEmpty([
    ...summaryLines(report, true, overviewLines(report)),
    findings.length > 0 && `Findings: ${countsByType(findings)}`,
    records.length > 0 && `Not findings: ${countsByType(records)}`,
    findings.length + records.length > 0 &&
      `List them: ${pageCall(report, { ...FIRST, context: findings.length === 0 })}`,
    whereSaved(report),
  ]).join("\n");
}

/** A bounded slice of Fallow's own JSON. `offset` counts characters. */
export function renderRaw(report: Report, json: string, offset = 0): string {
  const slice = json.slice(offset, offset + RAW_CHARACTERS).replace(/[\uD800-\uDBFF]$/, "");
  const end = offset + slice.length;
  return nonEmpty([
    ...summaryLines({ ...report, answer: [] }, true),
    slice,
    end < json.length && `${json.length - end} more characters: ${pageCall(report, { offset: end }, "raw")}`,
    whereSaved(report),
  ]).join("\n");
}

function hiddenRecords({ records, showRecords }: Report, paging: Paging, how: string): string | false {
  const areHidden = records.length > 0 && !showRecords && !paging.context && !paging.type;
  return areHidden && `Informational, not findings (${countsByType(records)}): ${how}`;
}

function firstHiddenFold(report: Report, paging: Paging): string | undefined {
  return listsFolded(report, paging) ? undefined : foldsOf(report).keys().next().value;
}

/** The overview is of the whole report, so a later or narrower page goes without. */
function opening(report: Report, paging: Paging, bounded: boolean): string[] {
  const shown = { ...report, isUnfolded: report.isUnfolded || paging.unfold === true };
  const isWhole = paging.offset === 0 && !isFiltered(paging);
  return summaryLines(shown, bounded, isWhole ? overviewLines(shown) : []);
}

function changedFiles({ run }: Report, { staleFileCount }: Locator): string | false {
  if (writes(run.command) || staleFileCount === 0) return false;
  return `${countOf(staleFileCount, "file")} changed after this analysis: lines there may have moved, and have no anchor.`;
}

function assemble(opening: string[], listing: string[], notes: unknown[]): string {
  const gap = listing.length > 0 ? [""] : [];
  return [...opening, ...listing, ...gap, ...nonEmpty(notes)].join("\n");
}
