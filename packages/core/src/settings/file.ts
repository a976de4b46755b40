import type { PackageSettings } from "../protocol/workbench.ts";
import { readLayer, type SettingsLayer, type SettingsScope, settingsPath } from "./layers.ts";
import { saveSetting } from "./save.ts";
import {
  acceptsValue,
  choicesOf,
  expectedOf,
  isRecord,
  mergeLayers,
  type Overrides,
  type SettingSchema,
} from "./schema.ts";

/** One line of an editor. */
export interface SettingField {
  /** Dotted, as in `fileTools.read.maxLineChars`. */
  key: string;
  setting: SettingSchema;
}

export function fieldsOf({ properties = {} }: SettingSchema, prefix = ""): SettingField[] {
  return Object.entries(properties).flatMap(([name, setting]) =>
    setting.properties ? fieldsOf(setting, `${prefix}${name}.`) : { key: prefix + name, setting },
  );
}

/** A value as it would be typed. */
export function showValue(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** One scope's settings file of one package, changed a key at a time. It is read anew for each use. */
export class SettingsFile {
  readonly path: string;
  readonly fields: SettingField[];
  readonly #settings: PackageSettings;
  readonly #inherited: SettingsLayer[];

  /** Throws if the file cannot be read. */
  constructor(settings: PackageSettings, scope: SettingsScope, cwd: string) {
    const { folder, schema } = settings;
    this.path = settingsPath(scope, folder, cwd);
    this.fields = fieldsOf(schema as SettingSchema);
    this.#settings = settings;
    this.#inherited = scope === "project" ? [readLayer(settingsPath("global", folder, cwd), schema)] : [];
    this.#read();
  }

  /** What this file says, if anything. */
  ownValue({ key }: SettingField): unknown {
    return valueAt(this.#read().overrides, key);
  }

  /** What this file says, or else what it inherits. */
  value(field: SettingField): unknown {
    return this.ownValue(field) ?? this.#inheritedValue(field);
  }

  /** The value, with a star if this file is what sets it. */
  describe(field: SettingField): string {
    const own = this.ownValue(field);
    if (own === undefined) return showValue(this.#inheritedValue(field));
    return acceptsValue(field.setting, own) ? `${showValue(own)} *` : `${JSON.stringify(own)} * (invalid)`;
  }

  /** The package's own words on the mistakes in this file and the one that it inherits from. */
  problems(): string[] {
    return this.#settings.explain([...this.#inherited, this.#read()]);
  }

  /** Takes a value as typed. An empty one, or the inherited one, removes the key. Throws if it is not allowed. */
  set(field: SettingField, typed: string): void {
    const { key, setting } = field;
    const inherited = this.#inheritedValue(field);
    const value = typed.trim() === "" ? inherited : parseValue(setting, typed.trim());
    if (value !== inherited && !acceptsValue(setting, value)) {
      throw new Error(`${key} must be ${expectedOf(setting)}, not ${typed.trim()}.`);
    }
    this.#refuseNewConflict(key, value);
    if (value === inherited && this.ownValue(field) === undefined) return;
    saveSetting(this.path, key.split("."), value === inherited ? undefined : value);
    this.#settings.onSaved?.();
  }

  #refuseNewConflict(key: string, value: unknown): void {
    const { conflicts } = this.#settings;
    const layers = [...this.#inherited, this.#read()];
    const known = conflicts?.(layers) ?? [];
    const overrides = key.split(".").reduceRight((inner, name) => ({ [name]: inner }), value) as Overrides;
    const added = conflicts?.([...layers, { overrides }]).find((each) => !known.includes(each) && each.includes(key));
    if (added) throw new Error(added);
  }

  #inheritedValue({ key }: SettingField): unknown {
    return valueAt(mergeLayers(this.#settings.schema, this.#inherited), key);
  }

  #read(): SettingsLayer {
    const layer = readLayer(this.path, this.#settings.schema);
    const unreadable = layer.problems.find(({ kind }) => kind === "unreadable");
    if (unreadable) throw new Error(`${unreadable.message} Fix it by hand first.`);
    return layer;
  }
}

/** A list is JSON, or its items with commas between. What cannot be read stays text, for the schema to refuse. */
function parseValue(setting: SettingSchema, typed: string): unknown {
  const choices = choicesOf(setting);
  if (choices) return choices.find((choice) => String(choice) === typed) ?? typed;
  if (setting.type === "string") return typed;
  if (setting.type !== "array") return Number(typed);
  if (!typed.startsWith("[")) return typed.split(",").map((item) => item.trim());
  try {
    return JSON.parse(typed);
  } catch {
    return typed;
  }
}

function valueAt(root: unknown, key: string): unknown {
  return key.split(".").reduce((node, name) => (isRecord(node) ? node[name] : undefined), root);
}
