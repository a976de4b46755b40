import {
  type ExtensionContext,
  getAgentDir,
  hasTrustRequiringProjectResources,
  ProjectTrustStore,
} from "@earendil-works/pi-coding-agent";

/**
 * Whether a package may read its own settings from the project.
 * Pi calls a project trusted when it holds nothing that Pi itself would load, so then a saved decision is needed too.
 */
export function trustsProject(ctx: Pick<ExtensionContext, "cwd" | "isProjectTrusted">): boolean {
  if (!ctx.isProjectTrusted()) return false;
  return hasTrustRequiringProjectResources(ctx.cwd) || new ProjectTrustStore(getAgentDir()).get(ctx.cwd) === true;
}
