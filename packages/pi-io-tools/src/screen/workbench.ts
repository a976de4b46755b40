import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, trustsProject, whyUntrusted } from "pi-workbench-core/host";
import type { ProgramStatus, WorkbenchPart } from "pi-workbench-core/protocol";
import { listLanguages, WITH_BINDINGS } from "../languages/index.ts";
import type { Language } from "../languages/language.ts";
import type { Launch, ServerSpec } from "../lsp/spec.ts";
import { loadSettings } from "../settings/index.ts";
import { conflicts, mergeSettings, resolveSettings } from "../settings/resolve.ts";
import { SCHEMA } from "../settings/schema.ts";

interface Running {
  hasFileTools(): boolean;
  onSaved(): void;
}

export function workbenchPart({ hasFileTools, onSaved }: Running): WorkbenchPart {
  return {
    settings: {
      folder: "io-tools",
      schema: SCHEMA,
      explain: (layers) => resolveSettings(layers).problems,
      conflicts: (layers) => conflicts(mergeSettings(layers)).map(({ message }) => message),
      onSaved,
      // Tools cannot be unregistered.
      needsReload: (ctx) => (loadSettings(ctx).fileTools !== undefined) !== hasFileTools(),
    },
    findPrograms: findServers,
  };
}

async function findServers(ctx: ExtensionContext, signal: AbortSignal): Promise<ProgramStatus[]> {
  const launch: Launch = {
    root: ctx.cwd,
    files: [],
    cacheKey: ctx.cwd,
    distrust: trustsProject(ctx) ? undefined : whyUntrusted(ctx),
    programs: loadSettings(ctx).fileTools?.servers ?? {},
    signal,
  };
  const served = new Map<ServerSpec, Language[]>();
  for (const language of WITH_BINDINGS) {
    const bindings = await language.bindings?.();
    if (bindings) served.set(bindings.server, [...(served.get(bindings.server) ?? []), language]);
  }
  return Promise.all([...served].map(([server, languages]) => findServer(server, listLanguages(languages), launch)));
}

async function findServer(server: ServerSpec, purpose: string, launch: Launch): Promise<ProgramStatus> {
  try {
    const located = await server.locate(launch);
    if ("missing" in located) return { purpose, missing: located.missing };
    located.cleanUp?.();
    return { purpose, found: located.name };
  } catch (error) {
    return { purpose, missing: messageOf(error) };
  }
}
