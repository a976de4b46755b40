export { explainTemporaryFailure, makeScratch, withScratch } from "./directory.ts";
export { removeIfKilled } from "./leftovers.ts";
export { isRunning } from "./sweep.ts";
