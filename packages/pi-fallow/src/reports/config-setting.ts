/** Where a project without a configuration should start one. It would shadow a file of any other name. */
export const DEFAULT_CONFIG = ".fallowrc.json";

/** A setting as it is written in that file, and the file's name. */
export function settingIn(config: string, key: string, value: unknown): string {
  const json = JSON.stringify(value);
  if (!config.endsWith(".toml")) return `"${key}": ${json} in ${config}`;
  return `${key} = ${json.replace(/(?<=[{,])"(\w+)":/g, "$1=")} at the top of ${config}`;
}
