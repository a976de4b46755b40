import { messageOf } from "pi-workbench-core/host/text";
import type { Ledger, OpenFile } from "../anchors/ledger.ts";
import type { ChangeSet } from "../changes/change-set.ts";
import { findFile, MAX_EDIT_BYTES, readSnapshot, stampOf } from "../files/locate.ts";
import { assertWritable } from "../files/replace.ts";
import { analyse, requireParsed } from "../languages/analyse.ts";
import type { FileToolsSettings } from "../settings/schema.ts";
import type { Parsed } from "../syntax/outline.ts";
import type { TextDocument } from "../text/document.ts";
import { Snapshot } from "../text/snapshot.ts";
import type { Hunk } from "../text/splice.ts";
import { type Entry, parseOperation } from "./operations.ts";
import { refusePastedMarks } from "./pasted.ts";
import { Placer, Refusal } from "./place.ts";
import { refusePlaceholder } from "./placeholders.ts";
import { type Change, type EditPlan, planEdit, replacementOf } from "./plan.ts";
import { slipsIn } from "./slips.ts";

const MAX_LISTED = 20;
const MAX_EXPLAINED = 3;

interface BatchContext {
  cwd: string;
  ledger: Ledger;
  settings: FileToolsSettings;
}

/** What a batch of edits would make of a file. `changes` is empty if it already has that text. */
interface Batch {
  changes: ChangeSet;
  before: TextDocument;
  after: Snapshot;
  hunks: Hunk[];
  /** The parse of `before`, if a symbol needed one. */
  parsed: Parsed | undefined;
  notes: string[];
}

export async function planBatch(
  path: string,
  edits: readonly Entry[],
  { cwd, ledger, settings }: BatchContext,
): Promise<Batch> {
  const found = findFile(cwd, path);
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
  const slips: string[] = [];
  const plan = planOrRefuse(file, edits, (entry) => {
    const operation = parseOperation(entry);
    if ("text" in operation) refusePastedMarks(operation.text, ledger, file.history, before);
    const changes = placer.place(operation);
    // The places of one text are alike, and may all be on one long line.
    for (const change of changes.slice(0, 1)) {
      const replacement = replacementOf(before, change);
      refusePlaceholder(before.slice(replacement.range), replacement.lines);
      slips.push(...slipsIn(file.shown, before, replacement));
    }
    return changes;
  });
  if (slips.length > MAX_LISTED) slips.push(`Note: and ${slips.splice(MAX_LISTED).length} more such notes.`);

  const { hunks } = plan;
  const after = Snapshot.of(plan.after);
  const changes: ChangeSet = { title: "edit", files: [] };
  if (plan.after.text !== before.text) changes.files.push({ kind: "modify", file, before: snapshot, after, hunks });
  return { changes, before, after, hunks, parsed, notes: [...placer.notes, ...slips] };
}

/** Judges every entry, so that one answer names all that is wrong with a batch. */
function planOrRefuse(file: OpenFile, edits: readonly Entry[], place: (entry: Entry) => Change[]): EditPlan {
  const changes: Change[][] = [];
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
    .slice(0, MAX_LISTED)
    .flatMap(({ label, error }, index) => [
      label + messageOf(error),
      error instanceof Refusal && index < MAX_EXPLAINED ? error.evidence() : "",
    ]);
  const more = failures.length > MAX_LISTED ? `${failures.length - MAX_LISTED} more edits were refused.` : "";
  throw new Error([`Nothing was written to ${file.shown}.`, ...reasons, more].filter(Boolean).join("\n"));
}
