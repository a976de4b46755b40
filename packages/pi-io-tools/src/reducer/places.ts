import { realpathSync, statSync } from "node:fs";
import { isAbsolute, join, normalize, sep } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import type { Ledger } from "../anchors/ledger.ts";
import { listProject } from "../bindings/project.ts";
import { MAX_SNAPSHOT_BYTES, readSnapshot } from "../files/locate.ts";
import { DEPENDENCY_FOLDERS } from "../languages/index.ts";
import { Listing } from "../output/listing.ts";
import type { Size } from "./budget.ts";

/** The room that the block may take. */
export const PLACES_ROOM: Size = { lines: 30, bytes: 3000 };

export interface PlaceContext {
  cwd: string;
  command: string;
  ledger: Ledger;
}

const PLACE = /((?:[A-Z]:\\)?[\p{L}\p{N}_@./\\+-]+\.[a-z+]{1,4})(?::\[?|\(|", line )(\d+)/gu;
const CHANGES_FOLDER = /\b(?:cd|pushd)\s|\s(?:-C|--prefix|--cwd|--directory)\b/;
const MAX_LINE_CHARS = 160;
const HEADING = "[Those places, as they are now]";

/** By file, the lines of the project that a reduced result names, first things first. It issues no anchor yet. */
export async function placesIn(body: readonly string[], context: PlaceContext): Promise<Map<string, Set<number>>> {
  const named = body.filter((line) => !/\bwarning: /.test(line)).flatMap((line) => [...line.matchAll(PLACE)]);
  const places = new Map<string, Set<number>>();
  if (named.length === 0) return places;
  const { files } = await listProject(context, {}, DEPENDENCY_FOLDERS);
  let room = PLACES_ROOM.lines - 2;
  for (const [, path = "", line] of named) {
    const file = fileNamed(path, files, context);
    const lines = (file && places.get(file)) || new Set<number>();
    if (!file || lines.has(Number(line))) continue;
    room -= lines.size === 0 ? 2 : 1;
    if (room < 0) break;
    places.set(file, lines.add(Number(line)));
  }
  return places;
}

/** Those lines with their anchors, so that the next call can be an edit. */
export function showPlaces(places: ReadonlyMap<string, Set<number>>, { cwd, ledger }: PlaceContext): string[] {
  const listing = new Listing(MAX_LINE_CHARS);
  const base = realpathSync.native(cwd);
  for (const [real, lines] of places) {
    const name = { real, shown: displayPath(base, real) };
    try {
      if (statSync(real).size > MAX_SNAPSHOT_BYTES) continue;
      const file = ledger.open(name, readSnapshot(name));
      const existing = [...lines].filter((line) => line >= 1 && line <= file.snapshot.document.lineCount);
      const rows = existing.sort((a, b) => a - b).map((line) => listing.row(file, line));
      const text = [
        HEADING,
        listing.toString(),
        `== ${name.shown}`,
        ...rows.map((row) => `${row.line}:000|${row.text}`),
      ];
      if (rows.length === 0 || Buffer.byteLength(text.join("\n")) >= PLACES_ROOM.bytes) continue;
      listing.heading(name.shown);
      listing.add(rows);
    } catch {
      // It is gone, or is no text.
    }
  }
  return listing.lineCount > 0 ? [HEADING, ...listing.toString().split("\n")] : [];
}

/** Tools name a file from a folder of their own choosing, so a name that fits two files is left alone. */
function fileNamed(written: string, files: readonly string[], { cwd, command }: PlaceContext): string | undefined {
  const path = normalize(written);
  if (isAbsolute(path)) return files.find((file) => file === path);
  const fitting = files.filter((file) => file.endsWith(sep + path));
  if (fitting.length === 1) return fitting[0];
  const isFromHere = path.includes(sep) && !CHANGES_FOLDER.test(command);
  return isFromHere ? fitting.find((file) => file === join(realpathSync.native(cwd), path)) : undefined;
}
