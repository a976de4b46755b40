import { existsSync, readFileSync } from "node:fs";
import { applyEdits, modify } from "jsonc-parser";
import { nameFile } from "../files/locate.ts";
import { replaceFile } from "../files/replace.ts";
import { type Scope, settingsPath } from "../locations.ts";
import { BOM } from "../text/document.ts";
import { readLayer } from "./index.ts";
import { conflicts, isRecord, type Layer, mergeLayers, type Overrides } from "./resolve.ts";
import { isSetting, SCHEMA, type Section, type Setting, type SettingValue } from "./schema.ts";

/** One line of the editor. */
export interface Field {
  /** Dotted, as in `fileTools.read.maxLineChars`. */
  key: string;
  setting: Setting;
}

export const FIELDS: Field[] = fieldsOf(SCHEMA, "");

/** One scope's settings file, changed a key at a time so that the rest of it stays as its owner wrote it. */
export class OverridesFile {
  readonly path: string;
  readonly #inherited: Layer[];

  constructor(scope: Scope, cwd: string) {
    this.path = settingsPath(scope, cwd);
    this.#inherited = scope === "project" ? [readLayer(settingsPath("global", cwd))] : [];
    this.#read();
  }

  /** The value in force, and whether this file is what sets it. */
  describe({ key, setting }: Field): string {
    const own = valueAt(this.#read(), key);
    if (own !== undefined) return setting.accepts(own) ? `${own} *` : `${JSON.stringify(own)} * (invalid)`;
    return String(valueAt(mergeLayers(this.#inherited), key));
  }

  /** Takes a value as typed; an empty one removes the override. Throws if it is not allowed. */
  set({ key, setting }: Field, typed: string): void {
    const wanted = typed.trim();
    const value: SettingValue | undefined =
      wanted === "" ? undefined : (setting.choices?.find((choice) => String(choice) === wanted) ?? Number(wanted));
    if (value !== undefined && !setting.accepts(value))
      throw new Error(`${key} must be ${setting.expected}, not ${wanted}.`);
    const overrides = this.#read();
    const known = new Set(this.#conflicts(overrides));
    const path = key.split(".");
    const changed = path.reduceRight<unknown>(
      (inner, part) => ({ [part]: inner }),
      value ?? valueAt(mergeLayers(this.#inherited), key),
    );
    const conflict = this.#conflicts(overrides, changed as Overrides).find(
      (message) => !known.has(message) && message.includes(key),
    );
    if (conflict) throw new Error(conflict);

    const isInherited = value === undefined || value === valueAt(mergeLayers(this.#inherited), key);
    if (isInherited && valueAt(overrides, key) === undefined) return;
    // An object that would be left empty goes with its last key.
    while (
      isInherited &&
      path.length > 1 &&
      Object.keys(valueAt(overrides, path.slice(0, -1).join(".")) ?? {}).length === 1
    )
      path.pop();
    const whole = existsSync(this.path) ? readFileSync(this.path, "utf8") : "{}\n";
    const mark = whole.startsWith(BOM) ? BOM : "";
    const text = whole.slice(mark.length);
    const edits = modify(text, path, isInherited ? undefined : value, {
      formattingOptions: { insertSpaces: true, tabSize: 2 },
    });
    replaceFile(nameFile("/", this.path), Buffer.from(mark + applyEdits(text, edits)));
  }

  #conflicts(...own: Overrides[]): string[] {
    const layers = [...this.#inherited, ...own.map((overrides) => ({ path: this.path, overrides }))];
    return conflicts(mergeLayers(layers)).map(({ message }) => message);
  }

  #read(): Overrides {
    const layer = readLayer(this.path);
    if ("error" in layer) throw new Error(`${this.path}: ${layer.error}. Fix it by hand first.`);
    return layer.overrides;
  }
}

function fieldsOf(section: Section, prefix: string): Field[] {
  return Object.entries(section).flatMap(([name, node]) =>
    isSetting(node) ? { key: prefix + name, setting: node } : fieldsOf(node, `${prefix}${name}.`),
  );
}

function valueAt(root: unknown, key: string): unknown {
  return key.split(".").reduce((node, part) => (isRecord(node) ? node[part] : undefined), root);
}
