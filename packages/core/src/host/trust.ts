import {
  type ExtensionContext,
  getAgentDir,
  hasTrustRequiringProjectResources,
  ProjectTrustStore,
  parseArgs,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";

export type ProjectContext = Pick<ExtensionContext, "cwd" | "isProjectTrusted">;

/**
 * Whether a package may read its own settings from the project.
 * Pi calls a project trusted when it holds nothing that Pi itself would load, so then the user must have said so too.
 */
export function trustsProject(ctx: ProjectContext): boolean {
  if (!ctx.isProjectTrusted()) return false;
  if (hasTrustRequiringProjectResources(ctx.cwd) || trustFlag()) return true;
  return new ProjectTrustStore(getAgentDir()).get(ctx.cwd) ?? trustsByDefault(ctx.cwd);
}

/** Why `trustsProject` says no, and the way out, as words to follow "because". */
export function whyUntrusted(ctx: ProjectContext): string {
  if (trustFlag() === false) return "Pi was started with --no-approve. Start it with --approve instead.";
  const wayOut = 'Run /trust and choose "Trust", then restart Pi; or start Pi with --approve.';
  if (!ctx.isProjectTrusted()) return `the project is not trusted. ${wayOut}`;
  return `the project is not trusted by a saved decision, even if /trust calls this session trusted. ${wayOut}`;
}

function trustFlag(): boolean | undefined {
  return parseArgs(process.argv.slice(2)).projectTrustOverride;
}

function trustsByDefault(cwd: string): boolean {
  return SettingsManager.create(cwd, getAgentDir(), { projectTrusted: false }).getDefaultProjectTrust() === "always";
}
