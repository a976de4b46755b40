// The marks in results that are read back: to draw results, to recover anchors, and to catch pasted text.

export const ANCHORED_LINE = /^(\d+:[0-9a-f]{3})\|(.*)$/s;
/** Starts the line that names a file, in a result that covers several. */
export const FILE_HEADING = "== ";
/** Our notices of left-out lines and of a clipped line. */
export const OMISSION = /^\[Lines \d+-\d+ omitted\b.*\]$|… ?\[clipped: \d+ (?:characters|bytes) in all\]$/;
