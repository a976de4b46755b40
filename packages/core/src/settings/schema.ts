import type { Static, TObject, TSchema } from "typebox";
import { Check } from "typebox/value";

/**
 * The parts of a TypeBox schema that describe a setting. An object with `properties` is a section of further settings.
 * Every other schema is one setting, which has a `default` unless it is optional.
 */
export interface SettingSchema {
  type?: string;
  default?: unknown;
  description?: string;
  /** Completes "must be …", where the type and its range would not say enough. */
  expected?: string;
  properties?: Record<string, SettingSchema>;
  enum?: readonly unknown[];
  anyOf?: readonly { const?: unknown }[];
  minimum?: number;
  maximum?: number;
}

export type Overrides = Record<string, unknown>;

/** A value that a file may not hold. */
export interface SettingFault {
  /** The names that lead to it. */
  key: string[];
  /** A clause such as `read.maxLines must be a whole number from 1 to 100, not "many"`. */
  message: string;
}

const TYPE_NAMES: Record<string, string> = {
  integer: "a whole number",
  number: "a number",
  string: "text",
  array: "a list",
  object: "an object",
};

export function isRecord(value: unknown): value is Overrides {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function acceptsValue(setting: SettingSchema, value: unknown): boolean {
  try {
    return Check(setting as TSchema, value);
  } catch {
    // A refinement that parses the value may throw.
    return false;
  }
}

/** Every value of a setting that has few. */
export function choicesOf(setting: SettingSchema): readonly unknown[] | undefined {
  if (setting.type === "boolean") return [true, false];
  const constants = setting.anyOf?.map((choice) => choice.const);
  return setting.enum ?? (constants?.includes(undefined) ? undefined : constants);
}

/** Completes "must be …". */
export function expectedOf(setting: SettingSchema): string {
  const { expected, type = "", minimum, maximum } = setting;
  if (expected) return expected;
  const choices = choicesOf(setting);
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" or ");
  const name = TYPE_NAMES[type] ?? "a valid value";
  if (minimum === undefined) return maximum === undefined ? name : `${name} of at most ${maximum}`;
  return maximum === undefined ? `${name} of at least ${minimum}` : `${name} from ${minimum} to ${maximum}`;
}

/** What is wrong with the values that one file gives. It need not give any. */
export function faultsIn({ properties = {} }: SettingSchema, given: Overrides, parents: string[] = []): SettingFault[] {
  return Object.entries(given).flatMap(([name, value]) => {
    const key = [...parents, name];
    const fault = (complaint: string): SettingFault[] => [{ key, message: `${key.join(".")} ${complaint}` }];
    const setting = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!setting) return fault(`is not a setting (the keys here are ${Object.keys(properties).join(", ")})`);
    if (setting.properties && isRecord(value)) return faultsIn(setting, value, key);
    if (acceptsValue(setting, value)) return [];
    return fault(`must be ${expectedOf(setting)}, not ${JSON.stringify(value)}`);
  });
}

/** Every setting, from the last layer that gives a valid value, or else its default. Lists and maps add up. */
export function mergeLayers<S extends TObject>(schema: S, layers: readonly { overrides: Overrides }[]): Static<S> {
  const given = layers.map(({ overrides }) => overrides);
  // fallow-ignore-next-line security-sink -- It builds new objects from the schema's own keys, and changes none.
  return merge(schema as SettingSchema, given) as Static<S>;
}

function merge(setting: SettingSchema, given: unknown[]): unknown {
  if (setting.properties) {
    const sections = given.filter(isRecord);
    const entries = Object.entries(setting.properties).map(([name, inner]) => {
      const values = sections.map((section) => section[name]);
      // fallow-ignore-next-line security-sink -- `name` comes from the schema, never from a file.
      return [name, merge(inner, values)];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  const valid = given.filter((value) => value !== undefined && acceptsValue(setting, value));
  if (valid.length === 0) return structuredClone(setting.default);
  if (setting.type === "array") return valid.flat();
  return setting.type === "object" ? Object.assign({}, ...valid) : valid.at(-1);
}

/** The JSON Schema of a settings file, for editors. A file may leave out any setting, and may hold no other key. */
export function settingsJsonSchema(schema: TObject): object {
  const { properties, ...rest } = forFile(JSON.parse(JSON.stringify(schema)));
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    ...rest,
    properties: { $schema: { type: "string" }, ...properties },
  };
}

function forFile(setting: SettingSchema & { required?: string[] }): SettingSchema & { additionalProperties?: false } {
  const { expected: _expected, required: _required, properties, ...rest } = setting;
  if (!properties) return rest;
  const entries = Object.entries(properties).map(([name, inner]) => [name, forFile(inner)]);
  return { ...rest, properties: Object.fromEntries(entries), additionalProperties: false };
}
