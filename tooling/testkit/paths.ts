import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const REPO_ROOT: string = resolve(import.meta.dirname, "../..");

// Outside the checkout and outside any node_modules, both of which change how tools treat a folder.
export const CACHE: string = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "pi-workbench");

export const PACKAGES = ["pi-io-tools", "pi-fallow", "pi-review", "pi-plan", "pi-repo-state"] as const;
export type PackageName = (typeof PACKAGES)[number];

export function packageDirectory(name: PackageName | "core"): string {
  return join(REPO_ROOT, "packages", name);
}

/** A Node binary and the Pi entry point that it runs. */
export interface Host {
  node: string;
  cli: string;
  /** What starts Pi in place of those two, as for its standalone binary. */
  command?: readonly [program: string, ...args: string[]];
}

/** `PI_WORKBENCH_BINARY` names a standalone build of Pi, to run any test on. */
export const CURRENT_HOST: Host = {
  node: process.execPath,
  cli: join(REPO_ROOT, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js"),
  command: process.env.PI_WORKBENCH_BINARY ? [process.env.PI_WORKBENCH_BINARY] : undefined,
};

/** The npm shims of the two Fallow versions that we test against. */
export const FALLOW_BINS = {
  "3.54.0": join(REPO_ROOT, "node_modules/.bin/fallow"),
  "3.21.0": join(REPO_ROOT, "tooling/node_modules/.bin/fallow"),
} as const;
