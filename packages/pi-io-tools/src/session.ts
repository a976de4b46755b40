import {
  createReadToolDefinition,
  type ExtensionAPI,
  type ExtensionContext,
  type ToolCallEvent,
  type ToolDefinition,
  VERSION,
} from "@earendil-works/pi-coding-agent";
import { lazy } from "pi-workbench-core/entry";
import { messageOf } from "pi-workbench-core/host/text";
import { Ledger } from "./anchors/ledger.ts";
import { shownLines } from "./anchors/record.ts";
import { chooseCallRecord } from "./conversation/call-record.ts";
import type { Servers } from "./lsp/servers.ts";
import type { ToolOutput } from "./output/listing.ts";
import { searchReadsOf } from "./output/search-reads.ts";
import { ShownInMessage } from "./output/shown-in-message.ts";
import type { ResolvedSettings } from "./settings/index.ts";
import type { ToolContext } from "./tools/context.ts";
import type { Tool } from "./tools/definitions.ts";

type Execute = ToolDefinition["execute"];

// Older hosts take a returned `isError` for a success.
const TAKES_RETURNED_ERRORS = Number.parseInt(VERSION, 10) >= 1;

const serversModule = lazy(() => import("./lsp/servers.ts"));

/** What the file tools keep for one Pi session: the anchors that they showed, and their language servers. */
export class Session {
  readonly ledger: Ledger;
  /** Files that our tools changed for a codemode script, whose calls leave no result in the session. */
  readonly changedByScripts = new Set<string>();
  readonly #scriptCalls = new Set<string>();
  readonly #shownInMessage = new ShownInMessage();
  readonly #pi: ExtensionAPI;
  readonly #settings: () => Promise<ResolvedSettings>;
  readonly #hasOwnRead: () => boolean;
  #servers: Promise<Servers> | undefined;

  constructor(
    pi: ExtensionAPI,
    { cwd, sessionManager }: ExtensionContext,
    settings: () => Promise<ResolvedSettings>,
    hasOwnRead: () => boolean,
  ) {
    this.ledger = new Ledger(cwd, () => sessionManager.getEntries());
    this.#pi = pi;
    this.#settings = settings;
    this.#hasOwnRead = hasOwnRead;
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
    const context: ToolContext = {
      cwd: ctx.cwd,
      settings,
      ledger: this.ledger,
      servers: () => this.#startServers(),
      callRecord: () => chooseCallRecord(settings.write.callRecordInContext, id, ctx.sessionManager.getBranch()),
      shownLines: isForScript ? undefined : this.#shownInMessage.current(ctx.sessionManager.getBranch()),
      canRead: () => this.#hasOwnRead(),
      signal,
      progress: (text) => onUpdate?.({ content: [{ type: "text", text }], details: undefined }),
    };
    try {
      const output = await run(input as Record<string, unknown>, context);
      if ("image" in output) {
        const autoResizeImages = this.#pi.getSettings?.().images?.autoResize ?? true;
        const piRead = createReadToolDefinition(ctx.cwd, { autoResizeImages });
        return await piRead.execute(id, { path: output.image }, signal, undefined, ctx);
      }
      if (isForScript) for (const path of output.details?.modifiedFiles ?? []) this.changedByScripts.add(path);
      const { text, lines, data, details } = output;
      context.shownLines?.add(lines);
      return {
        content: [{ type: "text", text }],
        // A script's results are not stored, so what it was shown waits for the next result that is.
        details: isForScript ? { ...details } : { ...this.#whatWasShown(ctx.cwd, lines), ...details },
        structuredContent: { ...data, text, lines },
      };
    } catch (error) {
      // A refusal shows lines too, and a thrown error has no details to record them in.
      if (isForScript || !TAKES_RETURNED_ERRORS) throw error;
      const content = [{ type: "text" as const, text: messageOf(error) }];
      return { content, details: this.#whatWasShown(ctx.cwd), isError: true };
    } finally {
      this.ledger.trim();
    }
  }

  async close(): Promise<void> {
    await (await this.#servers)?.stopAll();
  }

  #whatWasShown(cwd: string, lines?: ToolOutput["lines"]): object {
    const anchors = this.ledger.takeRecord();
    return { anchors, searchReads: searchReadsOf(lines ?? shownLines(anchors), cwd) };
  }

  #startServers(): Promise<Servers> {
    this.#servers ??= serversModule().then(({ Servers }) => new Servers());
    return this.#servers;
  }
}
