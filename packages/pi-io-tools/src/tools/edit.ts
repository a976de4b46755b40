import { withFileMutationQueue } from "@earendil-works/pi-coding-agent";
import { countOf, messageOf } from "pi-workbench-core/host";
import type { OpenFile } from "../anchors/ledger.ts";
import type { Call } from "../call.ts";
import { describeChange } from "../edit/diff.ts";
import { parseOperation } from "../edit/operations.ts";
import { refusePastedMarks } from "../edit/pasted.ts";
import { Placer, Refusal } from "../edit/place.ts";
import { type Change, type EditPlan, planEdit } from "../edit/plan.ts";
import { findFile, MAX_EDIT_BYTES, readBytes, readSnapshot, stampOf } from "../files/locate.ts";
import { assertWritable, replaceFile } from "../files/replace.ts";
import { analyse, introducedErrors, requireParsed } from "../languages/analyse.ts";
import { omissionNotice } from "../output/format.ts";
import { Listing, type ToolOutput } from "../output/listing.ts";
import type { FileToolsSettings } from "../settings/schema.ts";
import { widen } from "../text/document.ts";
import { Snapshot } from "../text/snapshot.ts";
import type { Hunk } from "../text/splice.ts";
import type { EditInput } from "./definitions.ts";

const MAX_EXPLAINED = 3;
const MAX_SYNTAX_ERRORS = 5;

export function edit(input: EditInput, call: Call): Promise<ToolOutput> {
  if (input.edits.length === 0) throw new Error("edits is empty. Give at least one.");
  return withFileMutationQueue(findFile(call.cwd, input.path).real, () => editLocked(input, call));
}

async function editLocked({ path, edits }: EditInput, call: Call): Promise<ToolOutput> {
  const { settings, ledger } = call;
  const found = findFile(call.cwd, path);
  if (found.stats.size > MAX_EDIT_BYTES) {
    throw new Error(
      `${found.shown} is over 50 MB, the most that edit takes; change it with a streaming tool such as sed.`,
    );
  }
  assertWritable(found);
  const snapshot = readSnapshot(found);
  const before = snapshot.document;
  const needsSymbols = edits.some(({ op }) => op === "replace_symbol");
  const parsed = needsSymbols ? requireParsed(await analyse(found.shown, before), found.shown) : undefined;

  const file = ledger.open(found, snapshot, stampOf(found.stats));
  const placer = new Placer(file, settings, parsed);
  const plan = planOrRefuse(file, edits, (entry) => {
    const operation = parseOperation(entry);
    if ("text" in operation) refusePastedMarks(operation.text, ledger, file.history, before);
    return placer.place(operation);
  });
  const { after, hunks } = plan;
  const data = { path: file.shown, changed: after.text !== before.text, syntaxErrors: [] };
  const listing = new Listing(settings.read.maxLineChars, { maxLines: 1000, maxBytes: 64 * 1024 });
  if (!data.changed) {
    listing.note(`No change: ${file.shown} already has this text.`);
    return listing.output(data);
  }
  const { errors, skipped } = await introducedErrors(file.shown, before, plan, parsed);
  const details = describeChange(file.shown, before, after, hunks);

  call.signal?.throwIfAborted();
  // Parsing took time, and the queue holds back only Pi's own tools.
  if (!readBytes(file).equals(snapshot.bytes))
    throw new Error(`${file.shown} changed during the edit, so nothing was written. Try again.`);
  const result = Snapshot.of(after);
  replaceFile(file, result.bytes);
  ledger.open(file, snapshot).history.recordChange(result, hunks);
  const edited = ledger.open(file, result);

  const notes = [...placer.notes, ...(skipped ? [`Syntax not checked: the file ${skipped}.`] : [])];
  listing.note(
    `Edited ${file.shown} (${countOf(edits.length, "edit")}; now ${countOf(after.lineCount, "line")})`,
    ...notes,
  );
  showRegions(listing, edited, hunks, settings);
  const warnings = errors
    .slice(0, MAX_SYNTAX_ERRORS)
    .map(({ line, message }) => `Warning: new syntax error at line ${line}: ${message}`);
  if (errors.length > warnings.length) warnings.push(`Warning: and ${errors.length - warnings.length} more`);
  listing.note(...warnings);
  const syntaxErrors = errors.map(({ line, message }) => ({ line, message }));
  return { ...listing.output({ ...data, syntaxErrors }), details: { ...details, notes: [...notes, ...warnings] } };
}

/** Judges every entry, so that one answer names all that is wrong with a batch. */
function planOrRefuse(
  file: OpenFile,
  edits: EditInput["edits"],
  place: (entry: EditInput["edits"][number]) => Change,
): EditPlan {
  const changes: Change[] = [];
  const failures: { label: string; error: unknown }[] = [];
  edits.forEach((entry, index) => {
    try {
      changes.push(place(entry));
    } catch (error) {
      failures.push({ label: `edits[${index}]: `, error });
    }
  });
  try {
    if (failures.length === 0) return planEdit(file.snapshot.document, changes);
  } catch (error) {
    failures.push({ label: "", error });
  }
  const reasons = failures
    .slice(0, 20)
    .flatMap(({ label, error }, index) => [
      label + messageOf(error),
      error instanceof Refusal && index < MAX_EXPLAINED ? error.evidence() : "",
    ]);
  const more = failures.length > 20 ? `${failures.length - 20} more edits were refused.` : "";
  throw new Error([`Nothing was written to ${file.shown}.`, ...reasons, more].filter(Boolean).join("\n"));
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
