export { writeFileAtomically } from "./atomic-write.ts";
export { type OpenedReport, openReport, reportDirectory, type SavedReport, saveReport } from "./store.ts";
