import { existsSync, readFileSync } from "node:fs";
import { applyEdits, modify } from "jsonc-parser";
import {
  acceptsValue,
  choicesOf,
  expectedOf,
  isRecord,
  type Overrides,
  readLayer,
  type SettingSchema,
  type SettingsLayer,
} from "pi-workbench-core/settings";
import { nameFile } from "../files/locate.ts";
import { type Scope, settingsPath } from "../files/locations.ts";
import { replaceFile } from "../files/replace.ts";
import { conflicts, mergeSettings } from "../settings/resolve.ts";
import { SCHEMA } from "../settings/schema.ts";
import { BOM } from "../text/document.ts";

/** One line of the editor. */
export interface Field {
  /** Dotted, as in `fileTools.read.maxLineChars`. */
  key: string;
  setting: SettingSchema;
}

export const FIELDS: Field[] = fieldsOf(SCHEMA as SettingSchema, "");

/** One scope's settings file, changed a key at a time so that the rest of it stays as its owner wrote it. */
export class OverridesFile {
  readonly path: string;
  readonly #inherited: SettingsLayer[];

  constructor(scope: Scope, cwd: string) {
    this.path = settingsPath(scope, cwd);
    this.#inherited = scope === "project" ? [readLayer(settingsPath("global", cwd), SCHEMA)] : [];
    this.#read();
  }

  /** The value in force, and whether this file is what sets it. */
  describe({ key, setting }: Field): string {
    const own = valueAt(this.#read(), key);
    if (own !== undefined) return acceptsValue(setting, own) ? `${own} *` : `${JSON.stringify(own)} * (invalid)`;
    return String(valueAt(mergeSettings(this.#inherited), key));
  }

  /** Takes a value as typed; an empty one removes the override. Throws if it is not allowed. */
  set({ key, setting }: Field, typed: string): void {
    const wanted = typed.trim();
    const free = setting.type === "string" ? wanted : Number(wanted);
    const value = wanted === "" ? undefined : (choicesOf(setting)?.find((choice) => String(choice) === wanted) ?? free);
    if (value !== undefined && !acceptsValue(setting, value))
      throw new Error(`${key} must be ${expectedOf(setting)}, not ${wanted}.`);
    const overrides = this.#read();
    const known = new Set(this.#conflicts(overrides));
    const path = key.split(".");
    const changed = path.reduceRight<unknown>(
      (inner, part) => ({ [part]: inner }),
      value ?? valueAt(mergeSettings(this.#inherited), key),
    );
    const conflict = this.#conflicts(overrides, changed as Overrides).find(
      (message) => !known.has(message) && message.includes(key),
    );
    if (conflict) throw new Error(conflict);

    const isInherited = value === undefined || value === valueAt(mergeSettings(this.#inherited), key);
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
    const layers = [...this.#inherited, ...own.map((overrides) => ({ overrides }))];
    return conflicts(mergeSettings(layers)).map(({ message }) => message);
  }

  #read(): Overrides {
    const { overrides, problems } = readLayer(this.path, SCHEMA);
    const unreadable = problems.find(({ kind }) => kind === "unreadable");
    if (unreadable) throw new Error(`${unreadable.message} Fix it by hand first.`);
    return overrides;
  }
}

function fieldsOf({ properties = {} }: SettingSchema, prefix: string): Field[] {
  return Object.entries(properties).flatMap(([name, setting]) =>
    setting.properties ? fieldsOf(setting, `${prefix}${name}.`) : { key: prefix + name, setting },
  );
}

function valueAt(root: unknown, key: string): unknown {
  return key.split(".").reduce((node, part) => (isRecord(node) ? node[part] : undefined), root);
}
