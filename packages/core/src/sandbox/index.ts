export type { ViewEdit, ViewFile } from "./additions.ts";
export { askForPlainCopy } from "./consent.ts";
export { ViewError } from "./error.ts";
export { probeSandbox, type SandboxProbe } from "./probe.ts";
export { runInView, VIEW_NOTICE, type ViewPlace, type ViewRequest, viewCommand } from "./view.ts";
