import {
  createReadToolDefinition,
  type ExtensionAPI,
  type ExtensionContext,
  type ToolCallEvent,
  type ToolDefinition,
  type ToolResultEvent,
  type ToolResultEventResult,
  VERSION,
} from "@earendil-works/pi-coding-agent";
import { isChildAgent, lazy } from "pi-workbench-core/entry";
import { messageOf } from "pi-workbench-core/host/text";
import type { ReferencesAnswer, ReferencesRequest } from "pi-workbench-core/protocol";
import { Ledger } from "./anchors/ledger.ts";
import { type AnchorRecord, shownLines } from "./anchors/record.ts";
import { chooseCallRecord } from "./conversation/call-record.ts";
import { writesAround } from "./conversation/message-writes.ts";
import { currentUndoKey } from "./conversation/prompts.ts";
import type { WriteWatch } from "./diagnostics/write-watch.ts";
import { nameFile } from "./files/locate.ts";
import { hasBindings } from "./languages/index.ts";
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
// Time for the next request to leave, since loading the checks holds up the process for a moment.
const WARM_UP_DELAY_MS = 50;

const serversModule = lazy(() => import("./tools/session-servers.ts"));
const referencesModule = lazy(() => import("./tools/answer-references.ts"));
const writeErrors = lazy(() => import("./tools/write-errors.ts"));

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
  readonly #project: Pick<ExtensionContext, "cwd" | "isProjectTrusted">;
  readonly #closing = new AbortController();
  #servers: Promise<Servers> | undefined;
  #watch: WriteWatch | undefined;

  constructor(
    pi: ExtensionAPI,
    ctx: ExtensionContext,
    settings: () => Promise<ResolvedSettings>,
    hasOwnRead: () => boolean,
  ) {
    const { cwd, sessionManager } = ctx;
    // Taken now, since a context may not be used once its session has been replaced.
    const isTrusted = ctx.isProjectTrusted();
    this.#project = { cwd, isProjectTrusted: () => isTrusted };
    this.ledger = new Ledger(cwd, () => sessionManager.getEntries());
    this.#pi = pi;
    this.#settings = settings;
    this.#hasOwnRead = hasOwnRead;
  }

  /** Loads all that a call needs, so that it starts at once. */
  // fallow-ignore-next-line unused-class-member -- index.ts gets the session through a lazy import.
  async prepare(tool: Tool, { toolCallId, parentToolCallId }: ToolCallEvent): Promise<void> {
    if (parentToolCallId) this.#scriptCalls.add(toolCallId);
    await this.#settings();
    await tool.load();
  }

  // fallow-ignore-next-line unused-class-member -- index.ts gets the session through a lazy import.
  async execute(tool: Tool, ...[id, input, signal, onUpdate, ctx]: Parameters<Execute>): ReturnType<Execute> {
    const isForScript = this.#scriptCalls.delete(id);
    const { fileTools: settings } = await this.#settings();
    if (!settings) throw new Error("The file tools have been switched off in /io-tools-settings. Run /reload.");
    const run = await tool.load();
    const watch = tool.isWatched && settings.errorCheck.enabled ? await this.#startWatch(ctx.cwd) : undefined;
    const context: ToolContext = {
      cwd: ctx.cwd,
      settings,
      ledger: this.ledger,
      servers: () => this.#startServers(),
      callRecord: () => chooseCallRecord(settings.write.callRecordInContext, id, ctx.sessionManager.getBranch()),
      shownLines: isForScript ? undefined : this.#shownInMessage.current(ctx.sessionManager.getBranch()),
      canRead: () => this.#hasOwnRead(),
      noteWrite: (path, before) => watch?.noteWrite(path, before),
      isCheckedWithOthers: () => {
        const { before, after } = writesAround(id, ctx.sessionManager.getBranch());
        return watch !== undefined && before.length + after.length > 0;
      },
      undoKey: currentUndoKey(ctx.sessionManager),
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

  /** Lets a result of any tool carry news of the errors that writes have added. */
  async finish(
    event: ToolResultEvent,
    ctx: ExtensionContext,
    isOurs: boolean,
  ): Promise<ToolResultEventResult | undefined> {
    const { fileTools: settings } = await this.#settings();
    if (!settings?.errorCheck.enabled) return undefined;
    if (event.toolName === "read" && !event.isError) this.#warmUp(ctx.cwd, String(event.input.path));
    if (!this.#watch) return undefined;
    const watcher = { watch: this.#watch, ledger: this.ledger, settings };
    const report = await (await writeErrors()).reportOnWrites(event, ctx, watcher);
    if (!report) return undefined;
    const result = { content: report.content, structuredContent: event.structuredContent };
    // Another tool's details are its own, so the anchors then wait for the next result of ours.
    if (!isOurs) return result;
    const details = event.details as { anchors?: AnchorRecord; searchReads?: object[] } | undefined;
    const added = this.#whatWasShown(ctx.cwd);
    const anchors = { ...added.anchors, files: [...(details?.anchors?.files ?? []), ...added.anchors.files] };
    const searchReads = [...(details?.searchReads ?? []), ...added.searchReads];
    return { ...result, details: { ...details, anchors, searchReads, errorReport: report.block } };
  }

  async references(request: ReferencesRequest): Promise<ReferencesAnswer> {
    const { cwd } = this.#project;
    const signal = AbortSignal.any([this.#closing.signal, request.signal ?? this.#closing.signal]);
    const context = { cwd, signal, servers: () => this.#startServers(), progress: () => {} };
    return (await referencesModule()).answerReferences(request, context);
  }

  // fallow-ignore-next-line unused-class-member -- index.ts gets the session through a lazy import.
  async close(): Promise<void> {
    this.#closing.abort();
    await (await this.#servers)?.stopAll();
  }

  #whatWasShown(cwd: string, lines?: ToolOutput["lines"]): { anchors: AnchorRecord; searchReads: object[] } {
    const anchors = this.ledger.takeRecord();
    return { anchors, searchReads: searchReadsOf(lines ?? shownLines(anchors), cwd) };
  }

  /** A reviewer reads much and writes nothing, so it is spared a server. */
  #warmUp(cwd: string, path: string): void {
    if (!hasBindings(path) || isChildAgent() || !this.#pi.getActiveTools().includes("edit")) return;
    const start = async (): Promise<void> => {
      const watch: WriteWatch = await this.#startWatch(cwd);
      await watch.warmUp(nameFile(cwd, path).real);
    };
    // Whatever stops a server is said when a check needs it.
    setTimeout(() => start().catch(() => {}), WARM_UP_DELAY_MS).unref();
  }

  async #startWatch(cwd: string): Promise<WriteWatch> {
    const { WriteWatch } = await writeErrors();
    const { signal } = this.#closing;
    this.#watch ??= new WriteWatch({ cwd, signal, servers: () => this.#startServers(), progress: () => {} });
    return this.#watch;
  }

  #startServers(): Promise<Servers> {
    this.#servers ??= serversModule().then(({ serversFor }) => serversFor(this.#project, this.#settings));
    return this.#servers;
  }
}
