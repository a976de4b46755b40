import { existsSync } from "node:fs";
import { withFileMutationQueue } from "@earendil-works/pi-coding-agent";
import { messageOf } from "pi-workbench-core/host";
import type { OpenFile } from "../anchors/ledger.ts";
import type { Call } from "../call.ts";
import { refusePastedMarks } from "../edit/pasted.ts";
import { type FileName, findFile, MAX_EDIT_BYTES, nameFile, readBytes } from "../files/locate.ts";
import { replaceFile } from "../files/replace.ts";
import { omissionNotice } from "../output/format.ts";
import { Listing, type ToolOutput } from "../output/listing.ts";
import type { FileToolsSettings } from "../settings/schema.ts";
import { BOM, TextDocument } from "../text/document.ts";
import { textProblem } from "../text/encoding.ts";
import { Snapshot } from "../text/snapshot.ts";
import type { WriteInput } from "./definitions.ts";

export function write(input: WriteInput, call: Call): Promise<ToolOutput> {
  if (/[\\/]$/.test(input.path)) throw new Error(`${input.path} names a directory; give the path of a file.`);
  if (!input.content.isWellFormed())
    throw new Error("content holds half of a surrogate pair, which UTF-8 cannot store.");
  const file = nameFile(call.cwd, input.path);
  return withFileMutationQueue(file.real, async () => writeLocked(file, input, call));
}

function writeLocked(file: FileName, { path, content, exact }: WriteInput, call: Call): ToolOutput {
  call.signal?.throwIfAborted();
  const size = existsSync(file.real) ? findFile(call.cwd, path).stats.size : undefined;
  const old = size !== undefined && size <= MAX_EDIT_BYTES && !exact ? oldDocument(file) : undefined;
  try {
    if (!exact) refusePastedMarks(content, call.ledger, call.ledger.history(file), old);
  } catch (error) {
    throw new Error(`Nothing was written to ${file.shown}. ${messageOf(error)} If it is meant, pass exact: true.`);
  }
  const { text, kept } = inConventionsOf(old, content);
  const snapshot = Snapshot.of(new TextDocument(text));
  replaceFile(file, snapshot.bytes);

  const listing = new Listing(call.settings.read.maxLineChars);
  const bytes = snapshot.bytes.length;
  const keeping = kept.length > 0 ? `; kept its ${kept.join(" and ")}` : "";
  listing.note(`${size === undefined ? "Created" : "Replaced"} ${file.shown} (${bytes} bytes${keeping})`);
  const callRecord = call.callRecord?.() ?? "full";
  const written = call.ledger.open(file, snapshot);
  if (callRecord === "shortened") listing.note(describeEnds(written));
  else showWritten(listing, written, call.settings.write);
  return { ...listing.output({ path: file.shown, created: size === undefined, bytes }), details: { callRecord } };
}

/** The anchors that need no text beside them to be told apart. */
function describeEnds({ snapshot: { document }, history }: OpenFile): string {
  if (document.lineCount === 0) return "[It is empty.]";
  const anchorOf = (line: number): string => history.issue(line, document.line(line));
  return `[It holds your content, from ${anchorOf(1)} to ${anchorOf(document.lineCount)}. oldText and replace_symbol need no anchors.]`;
}

function oldDocument(file: FileName): TextDocument {
  const bytes = readBytes(file);
  const problem = textProblem(bytes);
  if (problem) throw new Error(`${file.shown} ${problem}, or pass exact: true to replace it with UTF-8 text.`);
  return new Snapshot(bytes).document;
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

function showWritten(listing: Listing, file: OpenFile, gate: FileToolsSettings["write"]): void {
  const { lineCount } = file.snapshot.document;
  if (lineCount > 0) listing.note("");
  const fits = lineCount <= gate.fullContentMaxLines && file.snapshot.bytes.length <= gate.fullContentMaxBytes;
  if (fits || gate.headLines + gate.tailLines >= lineCount) {
    listing.show(file, { first: 1, last: lineCount });
    return;
  }
  const omitted = { first: gate.headLines + 1, last: lineCount - gate.tailLines };
  listing.show(file, { first: 1, last: gate.headLines });
  listing.note(omissionNotice(file.shown, omitted));
  listing.show(file, { first: omitted.last + 1, last: lineCount });
}
