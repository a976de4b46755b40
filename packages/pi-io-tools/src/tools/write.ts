import type { OpenFile } from "../anchors/ledger.ts";
import { planAndCommit } from "../changes/commit.ts";
import { diffsOf } from "../changes/describe.ts";
import { planWrite } from "../edit/overwrite.ts";
import { nameFile } from "../files/locate.ts";
import { omissionNotice } from "../output/format.ts";
import { Listing, type ToolOutput } from "../output/listing.ts";
import type { FileToolsSettings } from "../settings/schema.ts";
import { textProblem } from "../text/encoding.ts";
import type { ToolContext } from "./context.ts";
import type { WriteInput } from "./definitions.ts";

export async function write(input: WriteInput, ctx: ToolContext): Promise<ToolOutput> {
  if (/[\\/]$/.test(input.path)) throw new Error(`${input.path} names a directory; give the path of a file.`);
  if (!input.content.isWellFormed())
    throw new Error("content holds half of a surrogate pair, which UTF-8 cannot store.");
  const file = nameFile(ctx.cwd, input.path);
  const plan = await planAndCommit([file], async () => planWrite(file, input, ctx), ctx);
  const { before, after, isNew, kept, notes } = plan;
  ctx.noteWrite?.(file.real, before?.bytes);

  const listing = new Listing(ctx.settings.read.maxLineChars);
  const bytes = after.bytes.length;
  const keeping = kept.length > 0 ? `; kept its ${kept.join(" and ")}` : "";
  listing.note(`${isNew ? "Created" : "Replaced"} ${file.shown} (${bytes} bytes${keeping})`, ...notes);
  const callRecord = ctx.callRecord?.() ?? "full";
  const written = ctx.ledger.open(file, after);
  if (callRecord === "shortened") listing.note(describeEnds(written));
  else showWritten(listing, written, ctx.settings.write);
  const isComparable = before && !textProblem(before.bytes) && !before.bytes.equals(after.bytes);
  const diffs = isComparable ? diffsOf(plan.changes.files) : null;
  return { ...listing.output({ path: file.shown, created: isNew, bytes }), details: { callRecord, diffs } };
}

/** The anchors that need no text beside them to be told apart. */
function describeEnds({ snapshot: { document }, history }: OpenFile): string {
  if (document.lineCount === 0) return "[It is empty.]";
  const anchorOf = (line: number): string => history.issue(line, document.line(line));
  return `[It holds your content, from ${anchorOf(1)} to ${anchorOf(document.lineCount)}. oldText and replace_symbol need no anchors.]`;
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
