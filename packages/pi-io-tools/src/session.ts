import {
  type AgentToolResult,
  createReadToolDefinition,
  type ExtensionAPI,
  type ExtensionContext,
  type ToolCallEvent,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { lazy } from "pi-workbench-core/entry";
import { Ledger } from "./anchors/ledger.ts";
import type { Call } from "./call.ts";
import { chooseCallRecord } from "./conversation/call-record.ts";
import type { Servers } from "./lsp/servers.ts";
import type { ToolOutput } from "./output/listing.ts";
import { searchReadsOf } from "./output/search-reads.ts";
import type { ResolvedSettings } from "./settings/index.ts";
import type { Tool } from "./tools/definitions.ts";

type Execute = ToolDefinition["execute"];

const serversModule = lazy(() => import("./lsp/servers.ts"));

/** What the file tools keep for one Pi session: the anchors that they showed, and their language servers. */
export class Session {
  readonly ledger: Ledger;
  /** Files that our tools changed for a codemode script, whose calls leave no result in the session. */
  readonly changedByScripts = new Set<string>();
  readonly #scriptCalls = new Set<string>();
  readonly #pi: ExtensionAPI;
  readonly #settings: () => Promise<ResolvedSettings>;
  #servers: Promise<Servers> | undefined;

  constructor(pi: ExtensionAPI, { cwd, sessionManager }: ExtensionContext, settings: () => Promise<ResolvedSettings>) {
    this.ledger = new Ledger(cwd, () => sessionManager.getEntries());
    this.#pi = pi;
    this.#settings = settings;
  }

  /** Loads all that a call needs, so that it starts at once. */
  async prepare(tool: Tool, { toolCallId, parentToolCallId }: ToolCallEvent): Promise<void> {
    if (parentToolCallId) this.#scriptCalls.add(toolCallId);
    await this.#settings();
    await tool.load();
  }

  async execute(tool: Tool, ...[id, input, signal, onUpdate, ctx]: Parameters<Execute>): ReturnType<Execute> {
    const isForScript = this.#scriptCalls.delete(id);
    const { fileTools: settings } = await this.#settings();
    if (!settings) throw new Error("The file tools have been switched off in /io-tools-settings. Run /reload.");
    const run = await tool.load();
    const call: Call = {
      cwd: ctx.cwd,
      settings,
      ledger: this.ledger,
      servers: () => this.#startServers(),
      callRecord: () => chooseCallRecord(settings.write.callRecordInContext, id, ctx.sessionManager.getBranch()),
      signal,
      progress: (text) => onUpdate?.({ content: [{ type: "text", text }], details: undefined }),
    };
    try {
      const output = await run(input as Record<string, unknown>, call);
      if ("image" in output) {
        const autoResizeImages = this.#pi.getSettings?.().images?.autoResize ?? true;
        const piRead = createReadToolDefinition(ctx.cwd, { autoResizeImages });
        return await piRead.execute(id, { path: output.image }, signal, undefined, ctx);
      }
      if (isForScript) for (const path of output.details?.modifiedFiles ?? []) this.changedByScripts.add(path);
      return toResult(output, ctx.cwd);
    } finally {
      this.ledger.trim();
    }
  }

  async close(): Promise<void> {
    await (await this.#servers)?.stopAll();
  }

  #startServers(): Promise<Servers> {
    this.#servers ??= serversModule().then(({ Servers }) => new Servers());
    return this.#servers;
  }
}

function toResult({ text, lines, data, details }: ToolOutput, cwd: string): AgentToolResult<unknown> {
  return {
    content: [{ type: "text", text }],
    details: { searchReads: searchReadsOf(lines, cwd), ...details },
    structuredContent: { ...data, text, lines },
  };
}
