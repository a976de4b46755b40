import { type GitOptions, gitErrorFrom, gitOutput, runGit } from "pi-workbench-core/git/run";
import { messageOf, oneLine } from "pi-workbench-core/host/text";

/** Runs git in one folder, under one deadline. Both methods reject when git fails. */
export interface Git {
  output(...args: string[]): Promise<string>;
  /** For a query that passes over what it cannot read, warns of it, and still succeeds. */
  outputAndWarnings(...args: string[]): Promise<{ output: string; warnings: string[] }>;
}

export function gitIn(cwd: string, options: GitOptions): Git {
  return {
    output: (...args) => gitOutput(cwd, args, options),
    async outputAndWarnings(...args) {
      // A trace would read as warnings.
      const result = await runGit(cwd, args, { ...options, env: { GIT_TRACE: "0" } });
      const { outcome, stdout, stderr, omitted } = result;
      if (outcome.kind !== "exited" || outcome.code !== 0) throw gitErrorFrom(result);
      if (omitted.stdout > 0) throw new Error("git printed more than can be held in memory");
      return { output: stdout, warnings: stderr.split(/\r?\n/).filter(Boolean) };
    },
  };
}

/** A part of the snapshot, which fails on its own. */
export type Field<T> = { known: true; value: T } | { known: false; error: unknown };

export function settle<T>(work: Promise<T>): Promise<Field<T>> {
  return work.then(
    (value) => ({ known: true, value }),
    (error: unknown) => ({ known: false, error }),
  );
}

export function describeField<T>(field: Field<T>, describe: (value: T) => string): string {
  return field.known ? describe(field.value) : `unknown (${oneLine(messageOf(field.error), 200)})`;
}

/** The first `limit` items, and a count of the rest. */
export function listSome(items: readonly string[], limit = 5, separator = ", "): string {
  const shown = items.slice(0, limit);
  if (items.length > limit) shown.push(`… ${items.length - limit} more`);
  return shown.join(separator);
}

export function shortId(objectId: string): string {
  return objectId.slice(0, 7);
}

/** A branch or remote name, fit for one line. */
export function showName(name: string): string {
  return oneLine(name, 120);
}

/** A long path loses its start, since the end names the file. */
export function showPath(path: string, maxLength = 80): string {
  const characters = [...oneLine(path)];
  return characters.length > maxLength ? `…${characters.slice(1 - maxLength).join("")}` : characters.join("");
}
