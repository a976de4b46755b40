export { type Capture, type CaptureOptions, captureTree, captureWithPermissions } from "./capture.ts";
export {
  type CompareOptions,
  changedFiles,
  diffTrees,
  dirtyPaths,
  emptyTree,
  type FileDiff,
  patchBetween,
  readTreeFile,
  type TreeChange,
  type TreeEntry,
  type TreeSource,
} from "./compare.ts";
export { exportCommit } from "./export.ts";
export { type Branch, chooseBase, detectBase, listBranches, mergeBase, resolveCommit } from "./refs.ts";
export { GitError, type GitFailure, type GitOptions, gitErrorFrom, gitOutput, repositoryRoot, runGit } from "./run.ts";
export { SUBMODULE_MODE, SYMLINK_MODE } from "./working-files.ts";
