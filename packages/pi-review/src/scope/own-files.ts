import { CONFIG_DIR_NAME } from "@earendil-works/pi-coding-agent";

// A plan is in the usual folder, or has the name that pi-plan gives it, since a setting can move them anywhere.
const PLAN = /\/(?:\.agents\/plans\/[^/]+|\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-[^/]+)\.md$/;
const SETTINGS = ["plan", "review", "io-tools"].map((folder) => `/${CONFIG_DIR_NAME}/${folder}/settings.json`);

/** Whether a path is a plan or a settings file of the workbench's own, at any depth of the tree. */
export function isOwnFile(file: string): boolean {
  const path = `/${file}`;
  return PLAN.test(path) || SETTINGS.some((settings) => path.endsWith(settings));
}

/** Whether `file` is `path`, or lies under it. */
export function isUnder(path: string, file: string): boolean {
  return file === path || file.startsWith(`${path}/`);
}
