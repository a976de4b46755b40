// Gathers what `/workbench` shows. A package that fails is named, and the others still show.
import { existsSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../host/text.ts";
import { whyUntrusted } from "../host/trust.ts";
import type { PackageSettings, ProgramStatus, WorkbenchMember } from "../protocol/workbench.ts";
import { readLayers, type SettingsLayer } from "../settings/layers.ts";
import { type InstalledPackage, installedPackages } from "./installed.ts";

export interface SettingsFileStatus {
  path: string;
  status: "in-force" | "faulty" | "untrusted" | "absent";
}

export interface PackageSurvey extends InstalledPackage {
  files: SettingsFileStatus[];
  /** Sentences on the mistakes in those files. */
  settingsProblems: string[];
  check: string[];
  programs: ProgramStatus[];
  /** Why the four above are not known. */
  unknown?: string;
}

/** Also the `data` of the command's entry, for JSON and RPC clients. */
export interface Survey {
  version: 1;
  packages: PackageSurvey[];
  /** Words to follow "because", if a file is untrusted. */
  whyUntrusted?: string | undefined;
}

const NOTHING = { files: [], settingsProblems: [], check: [], programs: [] };
const OLDER = "It is too old to say what it uses. Update it.";

export async function survey(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  members: readonly WorkbenchMember[],
  signal: AbortSignal,
): Promise<Survey> {
  const packages: PackageSurvey[] = [];
  // In turn, since imports that overlap can get half-evaluated modules.
  for (const installed of installedPackages(pi, members)) {
    const member = members.find(({ name }) => name === installed.name);
    const details = member
      ? await examine(member, ctx, signal).catch((error) => ({ unknown: `It failed: ${messageOf(error)}` }))
      : { unknown: OLDER };
    signal.throwIfAborted();
    packages.push({ ...installed, ...NOTHING, ...details });
  }
  const hasUntrusted = packages.some(({ files }) => files.some(({ status }) => status === "untrusted"));
  return { version: 1, packages, whyUntrusted: hasUntrusted ? whyUntrusted(ctx) : undefined };
}

async function examine(
  member: WorkbenchMember,
  ctx: ExtensionContext,
  signal: AbortSignal,
): Promise<Partial<PackageSurvey>> {
  const part = await member.load();
  const [check = [], programs = []] = await Promise.all([part.describeCheck?.(ctx), part.findPrograms?.(ctx, signal)]);
  return { check, programs, ...(part.settings && examineSettings(part.settings, ctx)) };
}

function examineSettings(settings: PackageSettings, ctx: ExtensionContext): Partial<PackageSurvey> {
  const layers = readLayers(ctx, settings.folder, settings.schema);
  return {
    files: layers.map((layer) => ({ path: layer.path, status: statusOf(layer) })),
    settingsProblems: settings.explain(layers.filter((layer) => statusOf(layer) !== "untrusted")),
  };
}

function statusOf({ path, problems: [problem] }: SettingsLayer): SettingsFileStatus["status"] {
  if (problem) return problem.kind === "untrusted" ? "untrusted" : "faulty";
  return existsSync(path) ? "in-force" : "absent";
}
