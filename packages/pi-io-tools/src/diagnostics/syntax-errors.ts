import { findErrors } from "../languages/analyse.ts";
import { hasParser } from "../languages/index.ts";
import type { Parsed, SyntaxProblem } from "../syntax/outline.ts";
import type { TextDocument } from "../text/document.ts";
import { followLine, type Hunk } from "../text/splice.ts";

/** `reason` is a clause that follows the file's name. A file of a type that we cannot parse is `unsupported`. */
type SyntaxCheck =
  { status: "checked"; added: SyntaxProblem[] } | { status: "unchecked"; reason: string } | { status: "unsupported" };

interface Edited {
  before: TextDocument;
  after: TextDocument;
  hunks: readonly Hunk[];
  /** The parse of `before`, if there is one already. */
  parsed: Parsed | undefined;
}

/** The grammars reject some valid code, so only errors that were not there before count. Parses at most twice. */
export async function checkSyntax(path: string, { before, after, hunks, parsed }: Edited): Promise<SyntaxCheck> {
  if (!hasParser(path)) return { status: "unsupported" };
  const now = await findErrors(path, after);
  if ("skipped" in now) return { status: "unchecked", reason: now.skipped };
  const added = now.errors;
  if (added.length === 0) return { status: "checked", added };
  const then = parsed ? { errors: parsed.errors() } : await findErrors(path, before);
  if ("skipped" in then) return { status: "unchecked", reason: then.skipped };
  for (const old of then.errors) {
    const line = followLine(hunks, old.line);
    const hunk = hunks.find(({ oldStart, oldEnd }) => oldStart <= old.line && old.line < oldEnd);
    const index = added.findIndex((error) =>
      hunk
        ? error.message === old.message && hunk.newStart <= error.line && error.line < hunk.newEnd
        : error.line === line,
    );
    if (index >= 0) added.splice(index, 1);
  }
  return { status: "checked", added };
}
