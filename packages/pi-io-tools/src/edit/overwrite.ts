import { existsSync, type Stats } from "node:fs";
import { countOf, messageOf } from "pi-workbench-core/host/text";
import type { Ledger, OpenFile } from "../anchors/ledger.ts";
import type { ChangeSet, FileChange } from "../changes/change-set.ts";
import { type FileName, findFile, MAX_EDIT_BYTES, readBytes, stampOf } from "../files/locate.ts";
import { describeUnseen } from "../output/unseen-changes.ts";
import { BOM, TextDocument } from "../text/document.ts";
import { textProblem } from "../text/encoding.ts";
import { Snapshot } from "../text/snapshot.ts";
import { refusePastedMarks } from "./pasted.ts";
import { refusePlaceholder } from "./placeholders.ts";
import { spacedRecipe } from "./slips.ts";

interface WholeFile {
  path: string;
  content: string;
  exact?: boolean | undefined;
}

interface WriteContext {
  cwd: string;
  ledger: Ledger;
  canRead?(): boolean;
}

interface WritePlan {
  changes: ChangeSet;
  /** Missing for a new file, and for one that is too large to compare. */
  before: Snapshot | undefined;
  after: Snapshot;
  isNew: boolean;
  /** The old file's conventions that the content was given. */
  kept: string[];
  notes: string[];
}

/** `before` is missing where the old file is too large to read. */
function notesOnOverwriting(
  file: FileName,
  stats: Stats,
  before: Snapshot | undefined,
  after: Snapshot,
  call: WriteContext,
): string[] {
  if (!before) return ["Note: The old content, over 50 MB, was overwritten without being compared."];
  if (before.bytes.equals(after.bytes)) return [];
  const lost = refuseUnseenChanges(call.ledger.open(file, before, stampOf(stats)), call);
  return lost > 0 ? [`Note: This overwrote ${countOf(lost, "line")} that had not been read.`] : [];
}

export function planWrite(file: FileName, { path, content, exact }: WholeFile, call: WriteContext): WritePlan {
  const stats = existsSync(file.real) ? findFile(call.cwd, path).stats : undefined;
  const before = stats && stats.size <= MAX_EDIT_BYTES ? new Snapshot(readBytes(file)) : undefined;
  const old = before && !exact ? asText(file, before) : undefined;
  const { text, kept } = inConventionsOf(old, content);
  const document = new TextDocument(text);
  const after = Snapshot.of(document);
  try {
    if (!exact) refusePastedMarks(content, call.ledger, call.ledger.history(file), old);
    if (old) refusePlaceholder(old.lines, document.lines);
  } catch (error) {
    throw new Error(`Nothing was written to ${file.shown}. ${messageOf(error)} If it is meant, pass exact: true.`);
  }

  const notes = stats ? notesOnOverwriting(file, stats, before, after, call) : [];
  const recipe = spacedRecipe(file.shown, document.lines);
  if (recipe) notes.push(`Note: The content ${recipe}.`);
  const change: FileChange = before
    ? { kind: "modify", file, before, after }
    : { kind: "create", file, after, overwrites: stats !== undefined };
  return { changes: { title: "write", files: [change] }, before, after, isNew: !stats, kept, notes };
}

/** Returns how many of the file's lines were never shown. */
function refuseUnseenChanges(file: OpenFile, { canRead }: WriteContext): number {
  const { changes, isExact, unreadLines } = file.history.unseen();
  if (changes.size === 0) return unreadLines;
  file.history.noteWarning();
  // Our `read` is the only one that we would hear of.
  if (canRead?.() === false) file.history.noteRereading();
  const reason = isExact
    ? "It has changed since it was shown, and this would be lost:"
    : "It may have changed since it was shown, and these lines, new or never shown, would be lost:";
  throw new Error(`Nothing was written to ${file.shown}. ${reason}\n${describeUnseen(file, changes)}`);
}

function asText(file: FileName, snapshot: Snapshot): TextDocument {
  const problem = textProblem(snapshot.bytes);
  if (problem) throw new Error(`${file.shown} ${problem}, or pass exact: true to replace it with UTF-8 text.`);
  return snapshot.document;
}

function inConventionsOf(old: TextDocument | undefined, content: string): { text: string; kept: string[] } {
  const addsBom = old?.text.startsWith(BOM) && !content.startsWith(BOM);
  const bareNewline = /(?<!\r)\n/g;
  const addsCrlf = old?.text.includes("\r\n") && old.text.search(bareNewline) < 0 && content.search(bareNewline) >= 0;
  return {
    text: (addsBom ? BOM : "") + (addsCrlf ? content.replace(bareNewline, "\r\n") : content),
    kept: [...(addsBom ? ["BOM"] : []), ...(addsCrlf ? ["CRLF line endings"] : [])],
  };
}
