import type { Digest } from "../digest.ts";

export interface Diagnostic {
  /** The line of the output at which it starts. */
  at: number;
  isError: boolean;
  /** Warnings are counted by this. */
  rule: string;
  text: string;
}

/** For tools that spread one diagnostic over a block: it is shown as one line. Returns the number of errors, 0 or 1. */
export function report(digest: Digest, { at, isError, rule, text }: Diagnostic): number {
  if (isError) digest.main(text, at);
  else digest.warning(rule, text);
  return Number(isError);
}
