import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { trustsProject } from "pi-workbench-core/host";
import type { WorkbenchPart } from "pi-workbench-core/protocol";
import { findByVersion } from "pi-workbench-core/workbench";
import { installedLauncher } from "../runner/locate.ts";

const FALLOW = { name: "Fallow", purpose: "/fallow", install: "npm install --save-dev fallow" };

export const WORKBENCH_PART: WorkbenchPart = {
  async findPrograms(ctx, signal) {
    const { purpose, install } = FALLOW;
    const launcher = installedLauncher({ cwd: ctx.cwd, ownDirectory: dirname(fileURLToPath(import.meta.url)) });
    if (!launcher) {
      return [{ purpose, missing: `Fallow is not installed, so npx will fetch it. To pin it, run \`${install}\`.` }];
    }
    // Looking around must not run a program that an untrusted project supplies.
    const isForeign = launcher.route === "local installation" && !trustsProject(ctx);
    if (isForeign) return [{ purpose, found: "Fallow (in node_modules)" }];
    return [await findByVersion({ ...FALLOW, path: launcher.path }, signal)];
  },
};
