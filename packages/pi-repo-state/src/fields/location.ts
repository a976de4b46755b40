import { existsSync, realpathSync } from "node:fs";
import { resolve, sep } from "node:path";
import { type Field, type Git, showPath } from "../field.ts";

export interface Location {
  kind: "working-tree" | "bare" | "git-directory";
  /** The top of the working tree, or the git directory where there is none. */
  root: string;
  gitDirectory: string;
  shallow: boolean;
  linked: boolean;
}

const ROOT_LENGTH = 300;
const QUESTIONS = ["--is-bare-repository", "--is-inside-work-tree", "--is-shallow-repository"];

export async function readLocation(git: Git, cwd: string): Promise<Location> {
  // The one answer that may hold a newline goes last.
  const output = await git.output("rev-parse", ...QUESTIONS, "--show-cdup", "--absolute-git-dir");
  const lines = output.slice(0, -1).split("\n");
  const [bare, inTree, shallow = false] = lines.splice(0, QUESTIONS.length).map((line) => line === "true");
  const located = (kind: Location["kind"], gitPath: string, root = gitPath): Location => ({
    kind,
    root: resolve(root),
    gitDirectory: resolve(gitPath),
    shallow,
    linked: existsSync(resolve(gitPath, "commondir")),
  });
  const [up = "", ...rest] = lines;
  if (inTree) return located("working-tree", rest.join("\n"), resolve(realpathSync(cwd), up));

  // Outside a working tree, `--show-cdup` prints a whole path or no line at all.
  const gitPath = await readPath(git, "--absolute-git-dir");
  if (bare) return located("bare", gitPath);
  if ((realpathSync(cwd) + sep).startsWith(resolve(gitPath) + sep)) return located("git-directory", gitPath);
  // GIT_WORK_TREE or core.worktree names a tree somewhere else.
  return located("working-tree", gitPath, await readPath(git, "--show-toplevel"));
}

/** The working tree that has this repository as a submodule, or an empty string. */
export function readSuperproject(git: Git): Promise<string> {
  return readPath(git, "--show-superproject-working-tree");
}

async function readPath(git: Git, option: string): Promise<string> {
  return (await git.output("rev-parse", option)).replace(/\n$/, "");
}

export function describeLocation({ root, kind, shallow, linked }: Location, superproject: Field<string>): string {
  const notes = [
    kind === "bare" && "bare repository",
    kind === "git-directory" && "inside the git directory",
    shallow && "shallow clone",
    linked && "linked worktree",
    !superproject.known && "unknown whether it is a submodule",
    superproject.known && superproject.value && `submodule of ${showPath(superproject.value, ROOT_LENGTH)}`,
  ].filter(Boolean);
  return showPath(root, ROOT_LENGTH) + (notes.length > 0 ? ` (${notes.join(", ")})` : "");
}
