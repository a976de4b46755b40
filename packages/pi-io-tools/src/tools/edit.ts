import { countOf } from "pi-workbench-core/host/text";
import type { OpenFile } from "../anchors/ledger.ts";
import { planAndCommit } from "../changes/commit.ts";
import { checkSyntax } from "../diagnostics/syntax-errors.ts";
import { planBatch } from "../edit/batch.ts";
import { findFile } from "../files/locate.ts";
import { describeChange } from "../output/diff.ts";
import { omissionNotice } from "../output/format.ts";
import { Listing, type ToolOutput } from "../output/listing.ts";
import type { FileToolsSettings } from "../settings/schema.ts";
import { widen } from "../text/document.ts";
import type { Hunk } from "../text/splice.ts";
import type { ToolContext } from "./context.ts";
import type { EditInput } from "./definitions.ts";

const MAX_SYNTAX_ERRORS = 5;

export async function edit({ path, edits }: EditInput, ctx: ToolContext): Promise<ToolOutput> {
  if (edits.length === 0) throw new Error("edits is empty. Give at least one.");
  const { settings, ledger } = ctx;
  const file = findFile(ctx.cwd, path);
  const batch = await planAndCommit([file], () => planBatch(path, edits, ctx), ctx);
  const { before, after, hunks } = batch;
  const data = { path: file.shown, changed: batch.changes.files.length > 0, syntaxErrors: [] };
  const listing = new Listing(settings.read.maxLineChars, { maxLines: 1000, maxBytes: 64 * 1024 });
  if (!data.changed) {
    listing.note(`No change: ${file.shown} already has this text.`);
    return listing.output(data);
  }
  ctx.noteWrite?.(file.real, Buffer.from(before.text));
  const { document } = after;
  const check = await checkSyntax(file.shown, { ...batch, after: document });
  const errors = check.status === "checked" ? check.added : [];
  const notes = [...batch.notes];
  if (check.status === "unchecked") notes.push(`Syntax not checked: the file ${check.reason}.`);
  listing.note(
    `Edited ${file.shown} (${countOf(edits.length, "edit")}; now ${countOf(document.lineCount, "line")})`,
    ...notes,
  );
  showRegions(listing, ledger.open(file, after), hunks, settings);
  const warnings = errors
    .slice(0, MAX_SYNTAX_ERRORS)
    .map(({ line, message }) => `Warning: new syntax error at line ${line}: ${message}`);
  if (errors.length > warnings.length) warnings.push(`Warning: and ${errors.length - warnings.length} more`);
  listing.note(...warnings);
  const syntaxErrors = errors.map(({ line, message }) => ({ line, message }));
  const details = { ...describeChange(file.shown, before, document, hunks), notes: [...notes, ...warnings] };
  return { ...listing.output({ ...data, syntaxErrors, syntaxCheck: check.status }), details };
}

function showRegions(listing: Listing, file: OpenFile, hunks: readonly Hunk[], { edit }: FileToolsSettings): void {
  const changed = hunks.map(({ newStart, newEnd }) => ({ first: newStart, last: newEnd - 1 }));
  const regions = widen(changed, edit.changeRegionContextLines, file.snapshot.document.lineCount);
  for (const [index, { first, last }] of regions.entries()) {
    if (index > 0 && !listing.fits([listing.row(file, first)])) {
      listing.note(`[${countOf(regions.length - index, "more changed region")} not shown, from line ${first}.]`);
      return;
    }
    if (index > 0) listing.note("--");
    const hidden = last - first + 1 - edit.changeRegionMaxLines;
    const headEnd = hidden > 0 ? first + Math.ceil(edit.changeRegionMaxLines / 2) - 1 : last;
    listing.show(file, { first, last: headEnd });
    if (hidden <= 0) continue;
    listing.note(omissionNotice(file.shown, { first: headEnd + 1, last: headEnd + hidden }));
    listing.show(file, { first: headEnd + hidden + 1, last });
  }
}
