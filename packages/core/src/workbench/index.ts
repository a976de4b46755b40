export { fieldsOf, SettingsFile } from "../settings/file.ts";
export { describeCheck, findByVersion, findSandbox, installCommand } from "./probes.ts";
export { editSettings, parseScope } from "./settings-command.ts";
