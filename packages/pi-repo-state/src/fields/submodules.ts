import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { type Git, listSome, showPath } from "../field.ts";
import type { Status } from "./status.ts";

export interface Submodule {
  path: string;
  /** Empty when it is checked out at the recorded commit, and git saw no change in it. */
  states: string[];
}

const FLAG_MEANINGS = { C: "at another commit", M: "modified content", U: "untracked content" };

/** Those that need attention first. */
export async function readSubmodules(git: Git, root: string, status: Status): Promise<Submodule[]> {
  const file = join(root, ".gitmodules");
  const settings = existsSync(file) ? await git.output("config", "--file", file, "--list", "-z") : "";
  const declared = settings
    .split("\0")
    .flatMap((setting) => /^submodule\..*\.path\n([\s\S]*)/.exec(setting)?.[1] ?? []);
  // An entry often outlives its submodule, so the index has the last word.
  const paths = declared.map((path) => `:(top,literal)${path}`);
  const index = paths.length > 0 ? await git.output("ls-files", "--stage", "--full-name", "-z", "--", ...paths) : "";
  const recorded = index.split("\0").flatMap((entry) => /^160000 \w+ \d\t(.*)/s.exec(entry)?.[1] ?? []);
  return [...new Set([...status.submodules.keys(), ...recorded])]
    .map((path) => ({ path, states: statesOf(join(root, path), status.submodules.get(path)) }))
    .sort((a, b) => b.states.length - a.states.length);
}

function statesOf(folder: string, flags: string | undefined): string[] {
  // Unlike `existsSync`, this throws on a folder that may not be read.
  const exists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  if (!exists(join(folder, ".git"))) return [exists(folder) ? "not initialised" : "missing"];
  if (!flags) return [];
  const states = Object.entries(FLAG_MEANINGS).flatMap(([flag, meaning]) => (flags.includes(flag) ? meaning : []));
  return states.length > 0 ? states : ["changed in the index"];
}

export function describeSubmodules(submodules: Submodule[], { unexamined }: Status): string {
  // Git's warnings do not say which submodule they are about.
  const unchanged = unexamined.length > 0 ? "no change seen" : "clean";
  const each = submodules.map(({ path, states }) => `${showPath(path)} (${states.join(", ") || unchanged})`);
  return `${submodules.length} — ${listSome(each)}`;
}
