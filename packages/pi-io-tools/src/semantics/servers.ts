import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { isInside } from "pi-workbench-core/host";
import type { Unlisted } from "../search/file-set.ts";
import { findUp } from "../search/ripgrep.ts";
import type { Provider } from "./lsp/providers.ts";
import { Workspace } from "./workspace.ts";

/** The files of one project that a call may look at. */
export interface Project {
  root: string;
  /** What the caller chose. */
  chosen: Set<string>;
  /** Those and the usual file set: a narrower choice must not hide a use from the proof. */
  files: string[];
  unlisted: Unlisted[];
}

const IDLE_MS = 5 * 60_000;

/** A session's workspaces: one for each project and language, started on first use. */
export class Servers {
  readonly #workspaces = new Map<string, Workspace>();
  readonly #idleMs: number;

  constructor(idleMs = IDLE_MS) {
    this.#idleMs = idleMs;
  }

  workspace(provider: Provider, root: string): Workspace {
    const key = `${provider.family}:${root}`;
    const workspace = this.#workspaces.get(key) ?? new Workspace(provider, root, this.#idleMs);
    this.#workspaces.set(key, workspace);
    return workspace;
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#workspaces.values()].map((workspace) => workspace.stop()));
  }
}

/** The whole repository, even when Pi runs in a part of it: a binding's users may be anywhere in there. */
export function projectRoot(cwd: string, file?: string): string {
  const here = realpathSync.native(cwd);
  const folder = file ? dirname(file) : here;
  const repository = findUp(folder, ".git");
  if (repository) return withSuperprojects(repository);
  return isInside(here, folder) ? here : (findUp(folder, "package.json", "pyproject.toml") ?? folder);
}

// A submodule's users are in the repository that holds it.
function withSuperprojects(repository: string): string {
  const outer = findUp(dirname(repository), ".git");
  if (!outer || !existsSync(join(outer, ".gitmodules"))) return repository;
  const paths = readFileSync(join(outer, ".gitmodules"), "utf8").matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm);
  const own = relative(outer, repository).replaceAll(sep, "/");
  return [...paths].some(([, path]) => path === own) ? withSuperprojects(outer) : repository;
}
