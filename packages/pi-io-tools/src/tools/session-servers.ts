import { realpathSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isInside, trustsProject, whyUntrusted } from "pi-workbench-core/host";
import { Servers } from "../lsp/servers.ts";
import type { ResolvedSettings } from "../settings/index.ts";

/** A session's servers, which follow its trust and its settings. */
export function serversFor(
  project: Pick<ExtensionContext, "cwd" | "isProjectTrusted">,
  settings: () => Promise<ResolvedSettings>,
): Servers {
  const cwd = realpathSync.native(project.cwd);
  return new Servers(undefined, {
    distrust(root) {
      if (!isInside(root, cwd) && !isInside(cwd, root))
        return "it lies outside the project that Pi was started in. Start Pi there.";
      return trustsProject(project) ? undefined : whyUntrusted(project);
    },
    programs: async () => (await settings()).fileTools?.servers ?? {},
  });
}
