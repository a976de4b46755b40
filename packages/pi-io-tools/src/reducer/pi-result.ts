import type { BashToolDetails, ToolResultEvent } from "@earendil-works/pi-coding-agent";

export type BashToolResultEvent = ToolResultEvent & { details: BashToolDetails | undefined };

/** The details of a result that was reduced. Sessions store them. */
export interface ReducedDetails extends BashToolDetails {
  reduced?: { version: 1; totalLines: number; original: string | undefined };
}

export interface Ending {
  /** Pi's own sentence, where it gave one. */
  status: string;
  /** Undefined after a timeout or an abort. */
  exitCode: number | undefined;
}

export interface PiResult {
  /** The output that Pi shows, without the notes that it adds. */
  shown: string;
  ending: Ending;
  /** Present when Pi cut the output. */
  cut?: { fullOutputPath: string | undefined };
}

const STATUS = /^Command (?:exited with code (\d+)|timed out after .*|aborted|terminated without an exit code)$/;
const CUT_NOTE = /^\[Showing (?:lines \d|last \d).*?\. (?:Full output: (.+)|Could not save the full output: .*)\]$/;

/** Takes Pi's text apart. Its notes are the only source after a timeout, and on older hosts after any failure. */
export function parsePiResult({ content, details, isError }: BashToolResultEvent): PiResult | undefined {
  const [part] = content;
  if (content.length !== 1 || part?.type !== "text") return undefined;

  const [withoutStatus, status] = isError ? takeNote(part.text, STATUS) : [part.text];
  const ending: Ending = isError
    ? { status: status?.[0] ?? "Command failed", exitCode: status?.[1] ? Number(status[1]) : undefined }
    : { status: "Command exited with code 0", exitCode: 0 };

  const [shown, note] = isError || details?.truncation ? takeNote(withoutStatus, CUT_NOTE) : [withoutStatus];
  const fullOutputPath = details?.fullOutputPath ?? note?.[1];
  return { shown, ending, ...((note || fullOutputPath) && { cut: { fullOutputPath } }) };
}

function takeNote(text: string, pattern: RegExp): [rest: string, note?: RegExpExecArray] {
  const start = text.lastIndexOf("\n\n");
  const note = start < 0 ? null : pattern.exec(text.slice(start + 2));
  return note ? [text.slice(0, start), note] : [text];
}
