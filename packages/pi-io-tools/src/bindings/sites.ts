import { realpathSync } from "node:fs";
import { displayPath } from "pi-workbench-core/host";
import { type FileName, readSnapshot } from "../files/locate.ts";
import type { Place } from "../lsp/client.ts";
import type { Snapshot } from "../text/snapshot.ts";
import type { OpaqueFile, Token } from "./sources.ts";

/** A line that a result points at. */
export interface Site {
  file: FileName & { snapshot: Snapshot };
  line: number;
  column: number;
  /** Where a call that starts here ends. */
  last?: number | undefined;
  /** Absent for a use. */
  role?: "declaration" | "import" | undefined;
  /** Said above the line. */
  note?: string | undefined;
}

export function siteOf({ source, line, column, callEnd }: Token, note?: string): Site {
  const last = callEnd === undefined ? undefined : source.snapshot.document.lineAt(callEnd - 1);
  return { file: source, line, column, last, note };
}

/** Undefined if the file cannot be shown. */
export function siteAt(cwd: string, { path, line, character }: Place, note?: string): Site | undefined {
  try {
    const file = { real: realpathSync.native(path), shown: displayPath(realpathSync.native(cwd), path) };
    const snapshot = readSnapshot(file);
    return line < snapshot.document.lineCount
      ? { file: { ...file, snapshot }, line: line + 1, column: character + 1, note }
      : undefined;
  } catch {
    return undefined;
  }
}

export function opaqueSite({ mentions, reason }: OpaqueFile): Site[] {
  return (mentions?.tokens ?? []).map((token) => siteOf(token, `this file ${reason}`));
}

/** `a.ts:1, b.ts:7, …`, as `include` and `exclude` take them. */
export function listPlaces(sites: readonly Site[], most = 3): string {
  const places = [...new Set(sites.map(({ file, line }) => `${file.shown}:${line}`))];
  return [...places.slice(0, most), ...(places.length > most ? ["…"] : [])].join(", ");
}

/** In order of path and line, one for each line and note. */
export function orderSites(sites: readonly Site[]): Site[] {
  const distinct = new Map(sites.toReversed().map((site) => [`${site.file.real}:${site.line}:${site.note}`, site]));
  return [...distinct.values()].sort(
    (a, b) => Number(a.file.shown > b.file.shown) - Number(a.file.shown < b.file.shown) || a.line - b.line,
  );
}
