// Fallow's output differs between versions, so it is read field by field, and a missing field is an ordinary case.

export type JsonObject = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function object(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function objects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function strings(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

/** A string or number as text; anything else is empty. */
export function text(value: unknown): string {
  return typeof value === "string" ? value : typeof value === "number" ? String(value) : "";
}

export function number(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

/** The first of `keys` that holds text. */
export function firstText(source: JsonObject, keys: readonly string[]): string {
  for (const key of keys) {
    const value = text(source[key]);
    if (value) return value;
  }
  return "";
}

/** `unused_exports` and `unused-exports` become `unused exports`. */
export function words(identifier: unknown): string {
  return text(identifier).replace(/[_-]/g, " ");
}

/** Joins the parts that have something to say. */
export function joinParts(parts: readonly unknown[], separator = ", "): string {
  let joined = "";
  for (const part of parts) {
    if (typeof part === "string" && part !== "") joined = joined ? joined + separator + part : part;
  }
  return joined;
}

export function nonEmpty(parts: readonly unknown[]): string[] {
  return parts.filter((part): part is string => typeof part === "string" && part !== "");
}

/** An object's plain fields as `name value` pairs, for a shape that we have no better words for. */
export function describeFields(source: JsonObject, skip: (key: string) => boolean = () => false): string {
  const pairs = Object.entries(source).map(([key, value]) => {
    if (skip(key)) return "";
    if (value === true) return words(key);
    const shown =
      typeof value === "number" ? String(Number(value.toFixed(2))) : text(value) || strings(value).join(" ");
    return shown && `${words(key)} ${shown}`;
  });
  return joinParts(pairs);
}
