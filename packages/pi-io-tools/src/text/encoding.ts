import { isUtf8 } from "node:buffer";

const MAX_NUL_SHARE = 0.1;

/** Whether bytes are of no use as lines. Text in another encoding is of use, and so is UTF-8 with a stray NUL. */
export function isBinary(bytes: Buffer): boolean {
  if (!bytes.includes(0)) return false;
  let nuls = 0;
  for (let at = bytes.indexOf(0); at >= 0; at = bytes.indexOf(0, at + 1)) nuls++;
  return nuls > bytes.length * MAX_NUL_SHARE || !isUtf8(bytes);
}

/** Why bytes are not text that we can change safely, as a clause that follows the file's name. Undefined if they are. */
export function textProblem(bytes: Buffer, firstLine = 1): string | undefined {
  const mark = bytes.length >= 2 && firstLine === 1 ? bytes.readUInt16BE() : 0;
  if (mark === 0xfffe || mark === 0xfeff) return "is UTF-16, not UTF-8; convert it first, with iconv for example";
  if (bytes.includes(0))
    return "holds NUL bytes, so it is binary data (or UTF-16) and not UTF-8 text; inspect it with bash";
  if (isUtf8(bytes)) return undefined;
  // Decoding replaces the first bad sequence, so that is where the bytes and their round trip part.
  const roundTrip = Buffer.from(bytes.toString());
  const offset = Math.min(bytes.findIndex((byte, index) => byte !== roundTrip[index]) >>> 0, bytes.length - 1);
  const line = firstLine + bytes.toString("latin1", 0, offset).split("\n").length - 1;
  const byte = bytes.toString("hex", offset, offset + 1).toUpperCase();
  return `is not UTF-8: line ${line} holds the invalid byte 0x${byte}; convert it first, with iconv for example`;
}
