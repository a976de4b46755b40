import { countOf } from "pi-workbench-core/host/text";
import type { Ledger } from "../../anchors/ledger.ts";
import { orderSites } from "../../bindings/sites.ts";
import { clip } from "../../output/format.ts";
import type { Listing } from "../../output/listing.ts";
import type { FileToolsSettings } from "../../settings/schema.ts";
import { type LineRange, linesOf, widen } from "../../text/document.ts";
import { Snapshot } from "../../text/snapshot.ts";
import type { Blocker } from "./blockers.ts";
import type { FileChange } from "./plan.ts";

type Budget = FileToolsSettings["renamePlanBudget"];
type Detail = "summary" | "sample" | "full";

const SAMPLE = { files: 10, regionsPerFile: 2 };

export function showBlockers(listing: Listing, blockers: readonly Blocker[], ledger: Ledger, budget: Budget): void {
  let regions = 0;
  for (const { reason, sites } of blockers) {
    listing.note(`[${reason}]`);
    const ordered = orderSites(sites);
    const cut = ordered.findIndex(({ file, line, column, note }, index) => {
      const row = listing.row(ledger.open(file, file.snapshot), line, column - 1);
      if (index > 0 && (regions >= budget.maxRegions || !listing.fits([row]))) return true;
      const isSameFile = file.real === ordered[index - 1]?.file.real;
      if (!isSameFile) listing.heading(file.shown);
      if (note && !(isSameFile && note === ordered[index - 1]?.note)) listing.note(`-- ${note}`);
      listing.add([row]);
      regions++;
      return false;
    });
    if (cut >= 0)
      listing.note(`[${countOf(ordered.length - cut, "more line")} omitted; refs with a limit lists them.]`);
  }
}

/** Lists a plan's files and lines. Before it is applied, each line is followed by what it would become. */
export function showChanges(
  listing: Listing,
  changes: readonly FileChange[],
  isApplied: boolean,
  detail: Detail,
  ledger: Ledger,
  budget: Budget,
): void {
  const listed = changes.slice(0, budget.maxFiles);
  let regionsLeft = budget.maxRegions;
  let hiddenLines = 0;
  listed.forEach((change, index) => {
    const { source, after, renamed, movedTo } = change;
    const file = isApplied ? (movedTo ?? source) : source;
    const wanted = regionsOf(change).slice(0, regionLimit(detail, index));
    const open = ledger.open(file, isApplied ? Snapshot.of(after) : source.snapshot);
    const columns = new Map([...renamed.keys()].toReversed().map(({ line, column }) => [line, column - 1]));
    let shownLines = 0;
    for (const line of wanted.slice(0, Math.max(0, regionsLeft)).flatMap(linesOf)) {
      const row = listing.row(open, line, columns.get(line));
      if (listing.lineCount > 0 && !listing.fits([row])) break;
      if (shownLines++ === 0) listing.heading(file.shown);
      listing.add([row]);
      if (!isApplied) listing.note(`  -> ${clip(after.line(line), listing.maxLineChars, columns.get(line)).trim()}`);
    }
    regionsLeft -= wanted.length;
    hiddenLines += columns.size - shownLines;
    if (shownLines === 0) listing.note(`${file.shown}: ${countOf(renamed.size, "occurrence")}`);
  });
  const rest = changes.slice(listed.length);
  for (const { renamed } of rest) hiddenLines += new Set([...renamed.keys()].map(({ line }) => line)).size;
  if (rest.length === 0 && (hiddenLines === 0 || detail === "summary")) return;
  const advice = detail === "full" || isApplied ? "refs with a limit lists every line" : 'detail: "full" shows more';
  listing.note(`[Not shown: ${countOf(rest.length, "file")}, ${countOf(hiddenLines, "changed line")}; ${advice}.]`);
}

function regionLimit(detail: Detail, fileIndex: number): number {
  if (detail === "full") return Number.POSITIVE_INFINITY;
  return detail === "sample" && fileIndex < SAMPLE.files ? SAMPLE.regionsPerFile : 0;
}

function regionsOf({ renamed, after }: FileChange): LineRange[] {
  return widen(
    [...renamed.keys()].map(({ line }) => ({ first: line, last: line })),
    0,
    after.lineCount,
  );
}
