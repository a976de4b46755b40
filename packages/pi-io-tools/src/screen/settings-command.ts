import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { messageOf, showOutput, trustsProject, whyUntrusted } from "pi-workbench-core/host";
import { expectedOf } from "pi-workbench-core/settings";
import { OUTPUT_TYPE, type Scope } from "../files/locations.ts";
import { loadSettings, warn } from "../settings/index.ts";
import { FIELDS, type Field, OverridesFile } from "./settings-file.ts";
import { settingsScreen } from "./settings-screen.ts";

interface Running {
  hasFileTools: boolean;
  onSaved(): void;
}

/** `/io-tools-settings [global|project]`. Without a screen or dialogs it lists the values. */
export async function editSettings(
  pi: ExtensionAPI,
  ctx: ExtensionCommandContext,
  args: string,
  running: Running,
): Promise<void> {
  try {
    const scope = await chooseScope(ctx, args.trim());
    if (!scope) return;
    const file = new OverridesFile(scope, ctx.cwd);
    const save = (field: Field, typed: string): void => {
      file.set(field, typed);
      running.onSaved();
    };
    if (!ctx.hasUI) {
      const text = [
        `${scope} settings (* set in ${file.path})`,
        ...FIELDS.map((field) => `${field.key} = ${file.describe(field)}`),
      ].join("\n");
      await showOutput(pi, ctx, { type: OUTPUT_TYPE, text });
      return;
    }
    if (ctx.mode === "tui")
      await ctx.ui.custom<void>((_tui, theme, _keys, done) => settingsScreen(scope, file, save, theme, done));
    else await editByDialogs(ctx, file, save);
    const { fileTools, problems } = loadSettings(ctx);
    // Tools cannot be unregistered, so switching them takes a reload, which repeats any warning itself.
    if ((fileTools !== undefined) !== running.hasFileTools) await ctx.reload();
    else warn(ctx, problems);
  } catch (error) {
    await showOutput(pi, ctx, { type: OUTPUT_TYPE, level: "error", text: messageOf(error) });
  }
}

async function chooseScope(ctx: ExtensionCommandContext, typed: string): Promise<Scope | undefined> {
  const scope = typed || (ctx.hasUI ? await ctx.ui.select("Which settings?", ["global", "project"]) : "global");
  if (scope !== undefined && scope !== "global" && scope !== "project")
    throw new Error("Usage: /io-tools-settings [global|project]");
  if (scope === "project" && !trustsProject(ctx))
    throw new Error(`Project settings apply only in a trusted project, and ${whyUntrusted(ctx)}`);
  return scope;
}

async function editByDialogs(
  { ui }: ExtensionCommandContext,
  file: OverridesFile,
  save: (field: Field, typed: string) => void,
): Promise<void> {
  for (;;) {
    const labels = FIELDS.map((field) => `${field.key} = ${file.describe(field)}`);
    const field = FIELDS[labels.indexOf((await ui.select(`Settings in ${file.path}`, labels)) ?? "")];
    if (!field) return;
    const typed = await ui.input(`${field.key}: ${expectedOf(field.setting)}, or nothing to inherit`);
    try {
      if (typed !== undefined) save(field, typed);
    } catch (error) {
      ui.notify(messageOf(error), "error");
    }
  }
}
