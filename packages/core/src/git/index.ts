export { type Branch, chooseBase, detectBase, listBranches, mergeBase, resolveCommit } from "./refs.ts";
export { GitError, type GitFailure, type GitOptions, gitErrorFrom, gitOutput, repositoryRoot, runGit } from "./run.ts";
