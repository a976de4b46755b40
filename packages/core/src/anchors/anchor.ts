export interface Anchor {
  /** Counts from 1. */
  line: number;
  /** Three lower-case hex digits. */
  hash: string;
}

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/** How many different hashes there are, and so how many salts give different results for one text. */
export const HASH_COUNT = 0x1000;

/**
 * Hashes a line's text, given without its ending or a byte order mark. Each salt below `HASH_COUNT` gives another hash.
 * Packages of different versions exchange anchors and sessions store them, so this function must never change.
 */
export function lineHash(text: string, salt = 0): string {
  let hash = FNV_OFFSET;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  const folded = hash ^ (hash >>> 12) ^ (hash >>> 24);
  return ((folded + salt) & (HASH_COUNT - 1)).toString(16).padStart(3, "0");
}

export function formatAnchor({ line, hash }: Anchor): string {
  return `${line}:${hash}`;
}

/** The unsalted anchor of a line, as in `12:a1b`. */
export function anchorFor(line: number, text: string): string {
  return formatAnchor({ line, hash: lineHash(text) });
}

/** Reads `12:a1b`, also when the `|content` that was shown with it is still attached. */
export function parseAnchor(text: string): Anchor | undefined {
  const [, line, hash] = /^\s*([1-9]\d{0,14}):([0-9a-f]{3})\s*(?:\||$)/i.exec(text) ?? [];
  return line && hash ? { line: Number(line), hash: hash.toLowerCase() } : undefined;
}

/** The lines that anchors number: split at LF or CRLF as git and ripgrep do, without a byte order mark. */
export function splitLines(text: string): string[] {
  const lines = text.replace(/^\uFEFF/, "").split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}
