import {
  type AgentToolResult,
  createReadToolDefinition,
  type ExtensionAPI,
  type ExtensionContext,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { lazy } from "pi-workbench-core/entry";
import { Ledger } from "./anchors/ledger.ts";
import type { ToolOutput } from "./output/listing.ts";
import type { Servers } from "./semantics/servers.ts";
import type { ResolvedSettings } from "./settings/index.ts";
import type { Call } from "./tools/call.ts";
import type { ToolInput, ToolName } from "./tools/definitions.ts";

type Execute = ToolDefinition["execute"];
type Tool<N extends ToolName> = (input: ToolInput<N>, call: Call) => Promise<ToolOutput | { image: string }>;

const TOOLS: { [N in ToolName]: () => Promise<Tool<N>> } = {
  read: lazy(async () => (await import("./tools/read.ts")).read),
  write: lazy(async () => (await import("./tools/write.ts")).write),
  edit: lazy(async () => (await import("./tools/edit.ts")).edit),
  grep: lazy(async () => (await import("./tools/grep.ts")).grep),
  search: lazy(async () => (await import("./tools/search.ts")).search),
  refs: lazy(async () => (await import("./tools/refs.ts")).refs),
  rename: lazy(async () => (await import("./tools/rename.ts")).rename),
};
const serversModule = lazy(() => import("./semantics/servers.ts"));

/** What the file tools keep for one Pi session: the anchors that they showed, and their language servers. */
export class Session {
  readonly ledger: Ledger;
  readonly #pi: ExtensionAPI;
  readonly #settings: () => Promise<ResolvedSettings>;
  #servers: Promise<Servers> | undefined;

  constructor(pi: ExtensionAPI, { cwd, sessionManager }: ExtensionContext, settings: () => Promise<ResolvedSettings>) {
    this.ledger = new Ledger(cwd, () => sessionManager.getEntries());
    this.#pi = pi;
    this.#settings = settings;
  }

  async execute<N extends ToolName>(
    name: N,
    ...[id, input, signal, onUpdate, ctx]: Parameters<Execute>
  ): ReturnType<Execute> {
    const { fileTools: settings } = await this.#settings();
    if (!settings) throw new Error("The file tools have been switched off in /io-tools-settings. Run /reload.");
    const tool = await TOOLS[name]();
    const servers = (): Promise<Servers> => {
      this.#servers ??= serversModule().then(({ Servers }) => new Servers());
      return this.#servers;
    };
    const progress = (text: string): void => onUpdate?.({ content: [{ type: "text", text }], details: undefined });
    try {
      const output = await tool(input as ToolInput<N>, {
        cwd: ctx.cwd,
        settings,
        ledger: this.ledger,
        servers,
        signal,
        progress,
      });
      if (!("image" in output)) return toResult(output);
      const autoResizeImages = this.#pi.getSettings?.().images?.autoResize ?? true;
      return await createReadToolDefinition(ctx.cwd, { autoResizeImages }).execute(
        id,
        { path: output.image },
        signal,
        undefined,
        ctx,
      );
    } finally {
      this.ledger.trim();
    }
  }

  async close(): Promise<void> {
    await (await this.#servers)?.stopAll();
  }
}

function toResult({ text, lines, data, details = {} }: ToolOutput): AgentToolResult<unknown> {
  return { content: [{ type: "text", text }], details, structuredContent: { ...data, text, lines } };
}
