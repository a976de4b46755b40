export { reportDirectory } from "../scratch/directory.ts";
export { writeFileAtomically, writeFileAtomicallySync } from "./atomic-write.ts";
export { type OpenedReport, openReport, type SavedReport, saveReport } from "./store.ts";
export * from "./versioned.ts";
