export {
  readLayer,
  readLayers,
  type SettingsLayer,
  type SettingsProblem,
  type SettingsScope,
  settingsPath,
} from "./layers.ts";
export {
  acceptsValue,
  choicesOf,
  expectedOf,
  isRecord,
  mergeLayers,
  type Overrides,
  type SettingSchema,
  settingsJsonSchema,
} from "./schema.ts";
