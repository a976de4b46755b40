import type { ServerSpec } from "./spec.ts";
import { Workspace } from "./workspace.ts";

const IDLE_MS = 5 * 60_000;

/** A session's workspaces: one for each project and server, started on first use. */
export class Servers {
  readonly #workspaces: Workspace[] = [];
  readonly #idleMs: number;

  constructor(idleMs = IDLE_MS) {
    this.#idleMs = idleMs;
  }

  workspace(spec: ServerSpec, root: string): Workspace {
    const known = this.#workspaces.find((workspace) => workspace.spec === spec && workspace.root === root);
    if (known) return known;
    const workspace = new Workspace(spec, root, this.#idleMs);
    this.#workspaces.push(workspace);
    return workspace;
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.#workspaces.map((workspace) => workspace.stop()));
  }
}
