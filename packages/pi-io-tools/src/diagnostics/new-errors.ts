import { countOf } from "pi-workbench-core/host/text";
import type { Checked, CompileError, LanguageClient } from "../lsp/client.ts";
import type { WorkContext } from "../lsp/workspace.ts";

/** The texts of some files on both sides of a change that moves no line. A file that is not in `after` is unchanged. */
export interface Comparison {
  before: ReadonlyMap<string, string>;
  after: ReadonlyMap<string, string>;
  /** The files to check, all of which are in `before`. */
  paths: readonly string[];
}

const PROGRESS_EVERY = 20;

/** The errors that the files have after the change and lack before it. The server is left with `before`. */
export async function newErrors(
  client: LanguageClient,
  { before, after, paths }: Comparison,
  context: WorkContext,
): Promise<Checked> {
  try {
    const now = await errorsWith(client, new Map([...before, ...after]), paths, context);
    if (now.status === "unchecked" || now.errors.length === 0) return now;
    const then = await errorsWith(client, before, [...new Set(now.errors.map(({ path }) => path))], context);
    return then.status === "unchecked" ? then : { status: "checked", errors: without(now.errors, then.errors) };
  } finally {
    for (const [path, text] of before) client.show(path, text);
  }
}

async function errorsWith(
  client: LanguageClient,
  texts: ReadonlyMap<string, string>,
  paths: readonly string[],
  { signal, progress }: WorkContext,
): Promise<Checked> {
  const addedLines = new Map<string, number>();
  for (const [path, text] of texts) {
    const checkable = client.spec.checkable?.(path, text) ?? { text, addedLines: 0 };
    client.show(path, checkable.text);
    addedLines.set(path, checkable.addedLines);
  }
  const errors: CompileError[] = [];
  for (const [index, path] of paths.entries()) {
    if (index % PROGRESS_EVERY === 0) progress(`Type-checking: ${index} of ${countOf(paths.length, "file")}…`);
    const checked = await client.errors(path, signal);
    if (checked.status === "unchecked") return checked;
    for (const error of checked.errors) errors.push({ ...error, line: error.line - (addedLines.get(path) ?? 0) });
  }
  return { status: "checked", errors };
}

// Messages may hold a name that has changed, so errors are told apart by place and code.
function without(errors: readonly CompileError[], known: readonly CompileError[]): CompileError[] {
  const keyOf = ({ path, line, code }: CompileError): string => `${path}:${line}:${code}`;
  const unmatched = Map.groupBy(known, keyOf);
  return errors.filter((error) => !unmatched.get(keyOf(error))?.pop());
}
