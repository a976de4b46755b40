import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type JsonObject, object } from "../reports/json.ts";

/** The `package.json` of a folder. Empty where there is none that can be read. */
export function manifestIn(folder: string): JsonObject {
  try {
    return object(JSON.parse(readFileSync(join(folder, "package.json"), "utf8").replace(/^\uFEFF/, "")));
  } catch {
    return {};
  }
}
