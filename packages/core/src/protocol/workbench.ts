// What a package tells `/workbench`, which may run on another package's copy of core, older or newer.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { TObject } from "typebox";
import type { SettingsLayer } from "../settings/layers.ts";

/** Light, since it is given at every start. */
export interface WorkbenchMember {
  name: string;
  /** Of any file in the package. */
  url: string;
  load(): Promise<WorkbenchPart>;
}

export interface WorkbenchPart {
  settings?: PackageSettings;
  /** It installs nothing, starts no server and uses no network. */
  findPrograms?(ctx: ExtensionContext, signal: AbortSignal): Promise<ProgramStatus[]>;
  /** Sentences on the check that the package would run. */
  describeCheck?(ctx: ExtensionContext): Promise<string[]>;
}

/** `found` is a name and a version. `missing` is whole sentences, with the command that gets the program. */
export type ProgramStatus = { purpose: string } & ({ found: string } | { missing: string });

export interface PackageSettings {
  /** The folder of its `settings.json`, such as `plan`. */
  folder: string;
  schema: TObject;
  /** A sentence or two on each mistake in these files, and on what the package does about it. */
  explain(layers: readonly SettingsLayer[]): string[];
  /** A sentence on each pair of valid values that contradict one another. It names both keys. */
  conflicts?(layers: readonly Pick<SettingsLayer, "overrides">[]): string[];
  /** Called after each save. */
  onSaved?(): void;
  /** Whether the files now ask for something that only a reload brings about. */
  needsReload?(ctx: ExtensionContext): boolean;
}
