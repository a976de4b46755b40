import type { ServerSpec } from "./spec.ts";
import { type Host, Workspace } from "./workspace.ts";

const IDLE_MS = 5 * 60_000;
const CAUTIOUS_HOST: Host = { distrust: () => "the project is not trusted.", programs: async () => ({}) };

/** A session's workspaces: one for each project and server, started on first use. */
export class Servers {
  readonly #workspaces: Workspace[] = [];
  readonly #idleMs: number;
  readonly #host: Host;

  constructor(idleMs = IDLE_MS, host = CAUTIOUS_HOST) {
    this.#host = host;
    this.#idleMs = idleMs;
  }

  /** A copy of a project is trusted as its `original` is. */
  workspace(spec: ServerSpec, root: string, original = root): Workspace {
    const known = this.#workspaces.find((workspace) => workspace.spec === spec && workspace.root === root);
    if (known) return known;
    const workspace = new Workspace(spec, { root, original }, this.#idleMs, this.#host);
    this.#workspaces.push(workspace);
    return workspace;
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.#workspaces.map((workspace) => workspace.stop()));
  }
}
