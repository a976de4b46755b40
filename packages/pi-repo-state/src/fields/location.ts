import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Git } from "../field.ts";

export interface Location {
  kind: "working-tree" | "bare" | "git-directory";
  /** The top of the working tree, or the git directory where there is none. */
  root: string;
  gitDirectory: string;
  shallow: boolean;
  linked: boolean;
}

export async function readLocation(git: Git, cwd: string): Promise<Location> {
  const flags = ["--is-bare-repository", "--is-inside-work-tree", "--is-shallow-repository"];
  // The one answer that may hold a newline goes last. `--show-cdup` prints no line outside a working tree.
  const output = await git("rev-parse", ...flags, "--show-cdup", "--absolute-git-dir");
  const [bare, inside, shallow, ...rest] = output.slice(0, -1).split("\n");
  const up = inside === "true" ? rest.shift() : undefined;
  // From inside the git directory of a submodule, `--show-cdup` prints its working tree instead.
  if (up === undefined && rest.length > 1 && !existsSync(rest.join("\n"))) rest.shift();
  const gitDirectory = resolve(rest.join("\n"));
  return {
    kind: up !== undefined ? "working-tree" : bare === "true" ? "bare" : "git-directory",
    root: up === undefined ? gitDirectory : resolve(realpathSync(cwd), up),
    gitDirectory,
    shallow: shallow === "true",
    linked: existsSync(resolve(gitDirectory, "commondir")),
  };
}

/** The working tree that has this repository as a submodule, or an empty string. */
export async function readSuperproject(git: Git): Promise<string> {
  return (await git("rev-parse", "--show-superproject-working-tree")).replace(/\n$/, "");
}
