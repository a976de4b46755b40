import { closeSync, openSync, readSync } from "node:fs";
import { basename, extname } from "node:path";

/** Where a language's code stands in files that are not named for it. */
export interface EmbeddedCode {
  hostName: RegExp;
  /** The parts of such a host that are code. */
  code: RegExp;
  shebang: RegExp;
}

/** Whether a file may hold code, though its name does not say so. */
export function mayEmbedCode({ hostName }: EmbeddedCode, path: string): boolean {
  return extname(path) === "" || hostName.test(basename(path));
}

/** Whether such a file is worth reading. One without an extension may be anything, so its first line decides. */
export function embedsCode({ shebang }: EmbeddedCode, path: string): boolean {
  if (extname(path) !== "") return true;
  const head = Buffer.alloc(200);
  const descriptor = openSync(path, "r");
  try {
    return shebang.test(head.toString("utf8", 0, readSync(descriptor, head)));
  } finally {
    closeSync(descriptor);
  }
}

/** Those of `offsets`, which are in order, that are in code and not in the prose or data around it. */
export function offsetsInCode(
  { hostName, code }: EmbeddedCode,
  path: string,
  text: string,
  offsets: readonly number[],
): number[] {
  if (!hostName.test(basename(path))) return [...offsets];
  const inCode: number[] = [];
  let next = 0;
  for (const { index, 0: part } of text.matchAll(code)) {
    while ((offsets[next] ?? Number.POSITIVE_INFINITY) < index) next++;
    while ((offsets[next] ?? Number.POSITIVE_INFINITY) < index + part.length) inCode.push(offsets[next++] as number);
  }
  return inCode;
}
