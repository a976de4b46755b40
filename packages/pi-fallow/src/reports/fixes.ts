import { resolve } from "node:path";
import { countOf, displayPath } from "pi-workbench-core/host";
import { placeOf } from "./entries.ts";
import { describeFields, type JsonObject, joinParts, nonEmpty, number, objects, words } from "./json.ts";
import { createEntry, type Entry, type Reading, type RunRecord } from "./model.ts";

const DECLARATION_REMAINS =
  "Removing an export removes only the export: the declaration remains. Where its file does not use it either, noUnusedLocals or a linter fails until it is deleted.";

const MAY_BE_LOADED =
  "Fallow does not see a package that is loaded by name, as plugins and view engines are: check each dependency that goes.";

/** Whether Fallow made a fix or, in a preview, would. */
export function isDone(fix: JsonObject): boolean {
  return fix.skipped !== true && fix.type !== "skipped" && fix.applied !== false;
}

export function readFixes(result: JsonObject, run: RunRecord): Reading {
  const isPreview = result.dry_run === true;
  const section = isPreview ? "Would change" : "Changed";
  const records = objects(result.fixes).map((fix) => readFix(fix, isDone(fix) ? section : "Skipped", run));
  const done = records.filter(({ raw }) => isDone(raw));
  const files = new Set(done.flatMap((record) => record.places[0]?.path ?? []));
  const extent = `${countOf(done.length, "fix", "fixes")} in ${countOf(files.size, "file")}`;
  const skips = describeFields(result, (key) => !key.startsWith("skipped") || !number(result[key]));
  const has = (type: string): boolean => done.some(({ raw }) => raw.type === type);
  const hasWritten = !isPreview && done.length > 0;
  return {
    headline: isPreview ? `${extent} available; nothing was changed` : `applied ${extent}`,
    answer: nonEmpty([
      hasWritten && "Nothing was checked: run the project's build and tests.",
      has("remove_export") && DECLARATION_REMAINS,
      has("remove_dependency") && MAY_BE_LOADED,
      hasWritten && has("remove_dependency") && "No lock file was updated: run the package manager's install.",
      skips && `Left alone: ${skips}.`,
      hasWritten && "Lines are numbered as they were before the fixes.",
    ]),
    findings: [],
    records,
    writtenFiles: hasWritten ? [...files] : [],
  };
}

function readFix(raw: JsonObject, section: string, { root, ownUses }: RunRecord): Entry {
  const own = ownUses?.[`${raw.path}:${raw.name}`];
  const isIdle = own?.isDeclared && own.uses.length === 0;
  const leavesUnused = isDone(raw) && raw.type === "remove_export" && isIdle;
  const name = joinParts([raw.parent, raw.name ?? raw.package ?? raw.entry_name], ".");
  return createEntry(section, {
    places: placeOf(raw).map((place) => ({ ...place, path: displayPath(root, resolve(root, place.path)) })),
    subject: joinParts([words(raw.type), name], " "),
    note: joinParts([
      words(raw.skip_reason),
      leavesUnused && `its declaration remains, ${own?.possibleUses?.length ? "perhaps " : ""}unused`,
      ...objects(raw.entries).map((entry) => entry.file),
    ]),
    raw,
  });
}
