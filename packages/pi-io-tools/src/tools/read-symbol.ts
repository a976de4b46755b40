import { lazy } from "pi-workbench-core/entry";
import type { FoundFile } from "../files/locate.ts";
import { analyse, requireParsed } from "../languages/analyse.ts";
import { languageOf } from "../languages/index.ts";
import { callText } from "../output/format.ts";
import { Listing, type ToolOutput } from "../output/listing.ts";
import { saysLittle, structureMap } from "../output/structure-map.ts";
import { findSymbol } from "../syntax/find-symbol.ts";
import { describeSymbol, errorNear, type Outline, type OutlineEntry } from "../syntax/outline.ts";
import type { Snapshot } from "../text/snapshot.ts";
import type { ToolContext } from "./context.ts";

const bundles = lazy(() => import("../search/bundle.ts"));

/** A symbol's source and bundle, or its members if it is too large to show. */
export async function readSymbol(
  file: FoundFile,
  snapshot: Snapshot,
  name: string,
  wantsBundle: boolean,
  ctx: ToolContext,
): Promise<ToolOutput> {
  const { lineCount } = snapshot.document;
  const parsed = requireParsed(await analyse(file.shown, snapshot.document), file.shown);
  const outline = parsed.outline();
  const symbol = findSymbol(outline, name, file.shown);
  const range = { first: symbol.commentFirst, last: symbol.last };

  const { defaultMaxLines, defaultMaxBytes, smallFileGraceMultiplier: grace, maxLineChars } = ctx.settings.read;
  const budget = { maxLines: defaultMaxLines * grace, maxBytes: defaultMaxBytes * grace };
  const listing = new Listing(maxLineChars, budget);
  const open = ctx.ledger.open(file, snapshot);
  const rows = listing.rows(open, range);
  if (!listing.fits(rows) && hasMembers(outline, symbol, budget.maxLines)) {
    const map = structureMap(open, outline, parsed.errors(), symbol, budget);
    const source = callText("read", { path: file.shown, offset: range.first, limit: rows.length });
    return {
      ...map,
      text: `[${describeSymbol(symbol)} is large, so these are its members. Its source: ${source}]\n${map.text}`,
    };
  }

  // Told before the server is waited for, so that the bundle of another call can leave it out.
  if (listing.fits(rows)) ctx.shownLines?.add(rows);
  const bundler = wantsBundle && languageOf(file.shown) ? await bundles() : undefined;
  const bundle = await bundler?.findBundle(file, snapshot, outline, symbol, ctx);
  // The wait may have let another call see a newer version of the file.
  const reopened = ctx.ledger.open(file, snapshot);
  listing.note(`[${describeSymbol(symbol)}]`);
  listing.show(reopened, range);
  const error = errorNear(symbol, parsed, snapshot.document);
  if (error) {
    const rest = callText("read", { path: file.shown, offset: symbol.last + 1 });
    const advice = symbol.last < lineCount ? ` What follows: ${rest}` : "";
    listing.note(`[This range may be wrong: the parser failed at line ${error.line} (${error.message}).${advice}]`);
  }
  const status =
    bundle && bundler?.showBundle(listing, reopened, bundle, ctx.settings.localBundleBudget, ctx.shownLines);
  return listing.output({ lineCount, ...(status && { bundle: status }) });
}

/** A long function with a helper or two inside has no members to speak of. */
function hasMembers(outline: Outline, symbol: OutlineEntry, maxLines: number): boolean {
  const inside = outline.filter(
    (entry) => entry !== symbol && symbol.first <= entry.first && entry.last <= symbol.last,
  );
  return !saysLittle(inside, symbol, maxLines);
}
