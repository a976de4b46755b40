import { StringDecoder } from "node:string_decoder";
import { trouble } from "./trouble.ts";

// Colour and cursor codes, then links and titles, then the short forms. Built from text, as a literal may hold no ESC.
const ESC = "\\x1b";
const ESCAPES = new RegExp(`${ESC}(?:\\[[0-?]*[ -/]*[@-~]|\\][^\\x07${ESC}\\n]*(?:\\x07|${ESC}\\\\)|[ -/]*[0-~])`, "g");
/** An unfinished line is held whole up to this length. Beyond it, only its ends are. */
const MAX_HELD = 256 * 1024;
/** Larger strings go to a part of the heap that V8 is slow to free. */
const PIECE_BYTES = 32 * 1024;
/** Clipping less than this would make the line longer. */
const CLIP_NOTE_LENGTH = 48;

export function withoutEscapes(text: string): string {
  return text.includes("\x1b") ? text.replace(ESCAPES, "") : text;
}

/** Streams the lines as a terminal would show them, in bounded memory. Counts them, and those that it clipped. */
export async function scanLines(
  chunks: AsyncIterable<Buffer>,
  maxLength: number,
  visit: (line: string, number: number) => void,
): Promise<{ total: number; clipped: number }> {
  const decoder = new StringDecoder("utf8");
  let total = 0;
  let clipped = 0;
  let unfinished = "";
  let dropped = 0;
  const emit = (block: string): void => {
    const hasReturns = block.includes("\r");
    for (const raw of withoutEscapes(block).split("\n")) {
      const line = hasReturns ? lastFrame(raw) : raw;
      const length = line.length + dropped;
      const isLong = line.length > maxLength && length > maxLength + CLIP_NOTE_LENGTH;
      if (isLong) clipped++;
      visit(isLong ? clip(line, maxLength, length) : line, ++total);
      dropped = 0;
    }
  };

  const take = (text: string): void => {
    const end = text.lastIndexOf("\n");
    if (end >= 0) emit(unfinished + text.slice(0, end));
    unfinished = end >= 0 ? text.slice(end + 1) : unfinished + text;
    if (unfinished.length <= MAX_HELD) return;
    // The frame in progress stays raw, since it may stop inside an escape code.
    const frameStart = unfinished.lastIndexOf("\r", unfinished.length - 2) + 1;
    const failures = withoutEscapes(unfinished.slice(0, frameStart)).split("\r").filter(isFailure);
    const earlier = failures.length > 0 ? `${failures.join(" ").slice(0, maxLength)}\r` : "";
    const frame = unfinished.slice(frameStart);
    const excess = Math.max(0, frame.length - 2 * maxLength);
    dropped += excess;
    unfinished = earlier + frame.slice(0, maxLength) + frame.slice(maxLength + excess);
  };

  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += PIECE_BYTES)
      take(decoder.write(chunk.subarray(start, start + PIECE_BYTES)));
  }
  unfinished += decoder.end();
  if (unfinished) emit(unfinished);
  return { total, clipped };
}

/** What is left of a line that redraws itself, and any failure that a later frame painted over. */
function lastFrame(line: string): string {
  const firstReturn = line.indexOf("\r");
  if (firstReturn < 0) return line;
  if (firstReturn === line.length - 1) return line.slice(0, -1);
  const frames = line.split("\r").filter((frame) => frame.trim());
  return frames.filter((frame, index) => index === frames.length - 1 || isFailure(frame)).join(" ");
}

function isFailure(frame: string): boolean {
  return trouble(frame) === "failure";
}

function clip(line: string, maxLength: number, fullLength: number): string {
  const half = Math.floor(maxLength / 2);
  return `${line.slice(0, half)} [… clipped: the line has ${fullLength} characters …] ${line.slice(-half)}`.toWellFormed();
}

/** A copy that does not keep alive the large chunk that the line was sliced from. */
export function detached(line: string): string {
  return Buffer.from(line).toString();
}

const LIST_LINE_CHARS = 600;

/** A label and its items, on as few lines as stay readable. */
export function wrapList(label: string, items: readonly string[]): string[] {
  const lines: string[] = [];
  let line = label;
  for (const [index, item] of items.entries()) {
    if (line.length + item.length > LIST_LINE_CHARS) {
      lines.push(line);
      line = "   ";
    }
    line += ` ${item}${index < items.length - 1 ? "," : ""}`;
  }
  return items.length > 0 ? [...lines, line] : [];
}
