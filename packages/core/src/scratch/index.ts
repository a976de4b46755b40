export { explainTemporaryFailure, makeScratch, withScratch } from "./directory.ts";
export { removeIfKilled } from "./leftovers.ts";
