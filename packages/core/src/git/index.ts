export { type Capture, type CaptureOptions, captureTree, captureWithPermissions, PRIVATE_INDEX } from "./capture.ts";
export {
  type CompareOptions,
  changedFiles,
  dirtyPaths,
  emptyTree,
  readTreeFile,
  type TreeChange,
  type TreeEntry,
  type TreeSource,
} from "./compare.ts";
export { exportCommit } from "./export.ts";
export { diffTrees, type FileDiff, patchBetween } from "./patch.ts";
export {
  type Branch,
  chooseBase,
  detectBase,
  listBranches,
  mergeBase,
  resolveCommit,
  staleBaseWarning,
} from "./refs.ts";
export { GitError, type GitFailure, type GitOptions, gitErrorFrom, gitOutput, repositoryRoot, runGit } from "./run.ts";
export { SUBMODULE_MODE, SYMLINK_MODE } from "./working-files.ts";
