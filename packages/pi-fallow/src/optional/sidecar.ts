import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { isInside } from "pi-workbench-core/host";
import type { Line } from "pi-workbench-core/ui";
import { object } from "../reports/json.ts";
import { isExecutable } from "../runner/locate.ts";
import { manifestIn } from "../runner/manifest.ts";
import { warning } from "./analysis.ts";

export const SIDECAR = { name: "@fallow-cli/fallow-cov", version: "0.4.1" } as const;

/** Shared by all of the user's projects, and part of none. */
export function managedFolder(): string {
  return join(getAgentDir(), "pi-fallow", "tools", `fallow-cov-${SIDECAR.version}`);
}

export function installArguments(): string[] {
  return [
    "install",
    "--prefix",
    managedFolder(),
    "--ignore-scripts",
    "--save-exact",
    "--no-audit",
    "--no-fund",
    `${SIDECAR.name}@${SIDECAR.version}`,
  ];
}

/** The managed binary, if it is the pinned version and has its signature file. Fallow checks the signature itself. */
export function installedSidecar(): string | undefined {
  const modules = join(managedFolder(), "node_modules");
  const manifest = manifestIn(join(modules, SIDECAR.name));
  if (manifest.version !== SIDECAR.version) return undefined;
  return Object.keys(object(manifest.optionalDependencies))
    .filter((name) => name.startsWith(`${SIDECAR.name}-${process.platform}-${process.arch}`))
    .filter((name) => manifestIn(join(modules, name)).version === SIDECAR.version)
    .map((name) => join(modules, name, process.platform === "win32" ? "fallow-cov.exe" : "fallow-cov"))
    .find(
      (path) => isExecutable(path) && existsSync(`${path}.sig`) && isInside(realpathSync(modules), realpathSync(path)),
    );
}

/** The two speak a versioned protocol. Only 3.21 and 3.54 have been tried with this sidecar. */
export function pairingWith(fallowVersion: string | undefined): { works: boolean; line: Line } {
  const [major = 0, minor = 0] = (fallowVersion ?? "").split(".").map(Number);
  const pair = `Sidecar ${SIDECAR.version} and Fallow ${fallowVersion ?? "(version unknown)"}`;
  if (major === 3 && minor === 21) return { works: true, line: `${pair} work together.` };
  if (major > 3 || (major === 3 && minor >= 54)) {
    return {
      works: false,
      line: warning(
        `${pair} do not work together: their protocols differ. Set FALLOW_BIN to Fallow 3.21 for this analysis.`,
      ),
    };
  }
  return {
    works: true,
    line: warning(`${pair} are an untested pair. The sidecar works with 3.21, and fails with 3.54.`),
  };
}
