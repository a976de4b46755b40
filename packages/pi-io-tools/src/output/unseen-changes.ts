import { countOf } from "pi-workbench-core/host/text";
import type { OpenFile } from "../anchors/ledger.ts";
import type { Unseen } from "../anchors/unseen.ts";
import { callText, clip } from "./format.ts";

const MAX_ROWS = 60;
const MAX_LINE_CHARS = 300;

/** Lists what something else changed, without anchors, since that is not yet a reading of the file. */
export function describeUnseen({ shown, snapshot: { document } }: OpenFile, changes: Unseen["changes"]): string {
  const lines = [...changes.keys()].sort((a, b) => a - b);
  const rows = lines.flatMap((line) => {
    const removed = (changes.get(line) ?? []).map((text) => `- ${text}`);
    if (Number.isInteger(line)) return [...removed, `+ ${document.line(line)}  (line ${line})`];
    return [...removed, `  (removed after line ${Math.floor(line)})`];
  });
  const listed = rows.slice(0, MAX_ROWS).map((row) => clip(row, MAX_LINE_CHARS));
  if (rows.length > listed.length) listed.push(`[and ${countOf(rows.length - listed.length, "more line")}]`);
  const offset = Math.max(1, Math.floor(lines[0] ?? 1));
  const limit = Math.ceil(lines.at(-1) ?? 1) - offset + 1;
  return [...listed, `Read it again, then write: ${callText("read", { path: shown, offset, limit })}`].join("\n");
}
