import { countOf } from "pi-workbench-core/host/text";
import type { Checked, CompileError, LanguageClient } from "../lsp/client.ts";
import type { WorkContext } from "../lsp/workspace.ts";
import { withoutOldErrors } from "./old-errors.ts";

type Texts = ReadonlyMap<string, string>;

/** The texts of some files on both sides of a change. A file that is not in `after` is unchanged. */
export interface Comparison {
  before: Texts;
  after: Texts;
  /** The files to check, all of which are in `before`. */
  paths: readonly string[];
  /** By default the change only respells names, so that any new error at all speaks against it. */
  changesCode?: boolean;
  /** Whether `after` is on disk already. */
  isWritten?: boolean;
}

const PROGRESS_EVERY = 20;

/** The errors that the files have after the change and lack before it. The server is left with what is on disk. */
export async function newErrors(
  client: LanguageClient,
  { before, after, paths, changesCode = false, isWritten = false }: Comparison,
  context: WorkContext,
): Promise<Checked> {
  const changed = new Map([...before, ...after]);
  try {
    const now = await errorsWith(client, changed, paths, context);
    if (now.status === "unchecked") return now;
    const errors = changesCode ? reliable(client, changed, now.errors) : now.errors;
    if (errors.length === 0) return { status: "checked", errors };
    // An error may have been pasted from one changed file into another.
    const suspects = new Set([...errors.map(({ path }) => path), ...(changesCode ? after.keys() : [])]);
    const then = await errorsWith(client, before, [...suspects], context);
    if (then.status === "unchecked") return then;
    const added = withoutOldErrors(
      { errors, textOf: (path) => changed.get(path) ?? "" },
      { errors: then.errors, textOf: (path) => before.get(path) ?? "" },
      !changesCode,
    );
    return { status: "checked", errors: added };
  } finally {
    for (const [path, text] of isWritten ? changed : before) client.show(path, text);
  }
}

/** The errors that some files have, old or new. */
export async function currentErrors(client: LanguageClient, texts: Texts, context: WorkContext): Promise<Checked> {
  try {
    const found = await errorsWith(client, texts, [...texts.keys()], context);
    return found.status === "checked" ? { ...found, errors: reliable(client, texts, found.errors) } : found;
  } finally {
    for (const [path, text] of texts) client.show(path, text);
  }
}

/** Every error of `paths` while the server sees `texts`. */
export async function errorsWith(
  client: LanguageClient,
  texts: Texts,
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

function reliable({ spec }: LanguageClient, texts: Texts, errors: readonly CompileError[]): CompileError[] {
  return [...Map.groupBy(errors, ({ path }) => path)].flatMap(
    ([path, inFile]) => spec.reliableErrors?.(path, texts.get(path) ?? "", inFile) ?? inFile,
  );
}
