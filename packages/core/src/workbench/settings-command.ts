import type { ExtensionAPI, ExtensionCommandContext, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { showOutput } from "../host/output.ts";
import { messageOf, plainText } from "../host/text.ts";
import { trustsProject, whyUntrusted } from "../host/trust.ts";
import type { PackageSettings, WorkbenchMember } from "../protocol/workbench.ts";
import { SettingsFile } from "../settings/file.ts";
import { readLayers, type SettingsScope } from "../settings/layers.ts";
import { expectedOf } from "../settings/schema.ts";
import { type OpenFile, showSettings } from "./settings-screen.ts";

interface SettingsRequest {
  members: readonly WorkbenchMember[];
  scope: SettingsScope | undefined;
  /** The package that the user asked for. A screen starts there, and other modes show only that one. */
  name?: string;
  outputType: string;
}

export function parseScope(typed: string, usage: string): SettingsScope | undefined {
  if (typed === "global" || typed === "project") return typed;
  if (typed !== "") throw new Error(usage);
  return undefined;
}

/** Edits on a screen in a terminal and by dialogs over RPC. Elsewhere it lists the values. Pi may have reloaded after it. */
export async function editSettings(
  pi: ExtensionAPI,
  ctx: ExtensionCommandContext,
  request: SettingsRequest,
): Promise<void> {
  const packages = await settingsOf(request.members);
  if (packages.size === 0) throw new Error("No loaded package of pi-workbench has settings that can be edited here.");
  const open: OpenFile = (name, scope) => {
    requireTrust(scope, ctx);
    return new SettingsFile(packages.get(name) as PackageSettings, scope, ctx.cwd);
  };
  const names = [...packages.keys()];
  const asked = request.name ? [request.name] : names;
  const { scope = "global" } = request;
  requireTrust(scope, ctx);

  if (!ctx.hasUI) {
    const text = asked.map((name) => listValues(open(name, scope), scope)).join("\n\n");
    return showOutput(pi, ctx, { type: request.outputType, text });
  }
  if (ctx.mode === "tui") await showSettings(ctx, { names, open }, { name: asked[0] as string, scope });
  else await chooseAndEdit(ctx.ui, asked, request.scope, open);
  await takeEffect([...packages.values()], ctx);
}

async function settingsOf(members: readonly WorkbenchMember[]): Promise<Map<string, PackageSettings>> {
  const packages = new Map<string, PackageSettings>();
  for (const member of members) {
    const { settings } = await member.load();
    if (settings) packages.set(member.name, settings);
  }
  return packages;
}

function requireTrust(scope: SettingsScope, ctx: ExtensionCommandContext): void {
  if (scope === "global" || trustsProject(ctx)) return;
  throw new Error(`Project settings apply only in a trusted project, and ${whyUntrusted(ctx)}`);
}

function labelsOf(file: SettingsFile): string[] {
  return file.fields.map((field) => `${field.key} = ${file.describe(field)}`);
}

function listValues(file: SettingsFile, scope: SettingsScope): string {
  return [`${scope} settings (* set in ${file.path})`, ...labelsOf(file), ...file.problems()].join("\n");
}

async function chooseAndEdit(
  ui: ExtensionUIContext,
  names: string[],
  given: SettingsScope | undefined,
  open: OpenFile,
): Promise<void> {
  const scope = given ?? (await ui.select("Which settings?", ["global", "project"]));
  if (scope !== "global" && scope !== "project") return;
  const name = names.length === 1 ? names[0] : await ui.select("Of which package?", names);
  if (name && names.includes(name)) await editByDialogs(ui, open(name, scope));
}

async function editByDialogs(ui: ExtensionUIContext, file: SettingsFile): Promise<void> {
  for (;;) {
    const labels = labelsOf(file);
    const field = file.fields[labels.indexOf((await ui.select(`Settings in ${file.path}`, labels)) ?? "")];
    if (!field) return;
    const typed = await ui.input(`${field.key}: ${expectedOf(field.setting)}, or nothing to inherit`);
    try {
      if (typed !== undefined) file.set(field, typed);
    } catch (error) {
      ui.notify(messageOf(error), "error");
    }
  }
}

async function takeEffect(packages: PackageSettings[], ctx: ExtensionCommandContext): Promise<void> {
  // A reload repeats any warning itself.
  if (packages.some((settings) => settings.needsReload?.(ctx))) return ctx.reload();
  const problems = packages.flatMap(({ folder, schema, explain }) => explain(readLayers(ctx, folder, schema)));
  if (problems.length > 0) ctx.ui.notify(plainText(problems.join("\n")), "warning");
}
