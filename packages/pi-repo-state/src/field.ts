import { messageOf, oneLine } from "pi-workbench-core/host/text";

/** Runs git in one folder, under one deadline, and returns what it printed. */
export type Git = (...args: string[]) => Promise<string>;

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
export function listSome(items: readonly string[], limit: number, separator = ", "): string {
  const rest = items.length - limit;
  return [...items.slice(0, limit), ...(rest > 0 ? [`… ${rest} more`] : [])].join(separator);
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
