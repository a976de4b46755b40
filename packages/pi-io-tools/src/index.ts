import { existsSync, readdirSync } from "node:fs";
import { type ExtensionAPI, type ExtensionContext, isBashToolResult } from "@earendil-works/pi-coding-agent";
import {
  answer,
  completeFrom,
  joinWorkbench,
  lazy,
  onRequestMessages,
  registerOutputRenderer,
  removeLeftoversAtStart,
} from "pi-workbench-core/entry";
import { journalDirectory, lockDirectory, OUTPUT_TYPE, settingsPath } from "./files/locations.ts";
import { registerTools } from "./register.ts";
import type { Session } from "./session.ts";
import type { ResolvedSettings } from "./settings/index.ts";
import type { Tool } from "./tools/definitions.ts";

const settingsModule = lazy(() => import("./settings/index.ts"));
const settingsCommand = lazy(() => import("./screen/settings-command.ts"));
const workbench = lazy(() => import("./screen/workbench.ts"));
const sessionModule = lazy(() => import("./session.ts"));
const elision = lazy(() => import("./conversation/elide-writes.ts"));
const compaction = lazy(() => import("./conversation/compaction.ts"));
const reducer = lazy(() => import("./reducer/index.ts"));
const reducedOutput = lazy(() => import("./screen/reduced-output.ts"));
const undoCommand = lazy(() => import("./screen/undo-command.ts"));
const prompts = lazy(() => import("./conversation/prompts.ts"));
const recovery = lazy(() => import("./changes/recover.ts"));

export default function ioTools(pi: ExtensionAPI): void {
  let settings: Promise<ResolvedSettings> | undefined;
  let session: Promise<Session> | undefined;
  /** Set once the file tools are registered. */
  let openSession: (() => Promise<Session>) | undefined;
  let tools: Tool[] = [];
  let stopSharing: (() => void) | undefined;
  const toolNamed = (wanted: string): Tool | undefined => tools.find(({ name }) => name === wanted);
  const hasOwnRead = (): boolean => toolNamed("read") !== undefined && pi.getActiveTools().includes("read");

  const settingsFor = (ctx: ExtensionContext): Promise<ResolvedSettings> => {
    settings ??= settingsModule().then(({ loadSettings }) => loadSettings(ctx));
    return settings;
  };

  registerOutputRenderer(pi, OUTPUT_TYPE);
  removeLeftoversAtStart(pi);

  pi.on("session_start", async (_event, ctx) => {
    const isBusy = (directory: string): boolean => existsSync(directory) && readdirSync(directory).length > 0;
    if (isBusy(journalDirectory()) || isBusy(lockDirectory())) await (await recovery()).recoverChanges(pi, ctx);
    // Without a settings file the defaults hold, and nothing needs loading to know it.
    if (existsSync(settingsPath("global", ctx.cwd)) || existsSync(settingsPath("project", ctx.cwd))) {
      const { fileTools, problems } = await settingsFor(ctx);
      (await settingsModule()).warn(ctx, problems);
      if (!fileTools) return;
    }
    if (openSession) return;
    openSession = () => {
      session ??= sessionModule().then(({ Session }) => new Session(pi, ctx, () => settingsFor(ctx), hasOwnRead));
      return session;
    };
    tools = await registerTools(pi, ctx, openSession);
  });

  pi.on("session_start", async (_event, ctx) => {
    if (ctx.mode === "tui") (await reducedOutput()).drawReducedOutput(pi);
  });

  pi.on("session_shutdown", async () => (await session)?.close());

  onRequestMessages(pi, async (messages, ctx) => {
    if (!openSession || !messages.some((message) => message.role === "toolResult" && message.toolName === "write"))
      return undefined;
    const { fileTools } = await settingsFor(ctx);
    return (await elision()).elideWrites(messages, fileTools?.write.callRecordInContext ?? "full");
  });

  // Pi runs this for every call of a message before it starts any. A tool that loaded only then would read
  // its file after a later `bash` call had changed it.
  pi.on("tool_call", async (event, ctx) => {
    const tool = toolNamed(event.toolName);
    if (tool) await (await openSession?.())?.prepare(tool, event);
    else if (event.toolName === "subagent") stopSharing ??= (await prompts()).shareUndoKey(ctx.sessionManager);
  });

  pi.on("turn_end", () => {
    stopSharing?.();
    stopSharing = undefined;
  });

  pi.on("session_before_compact", async (event) => {
    (await compaction()).listModifiedFiles(event, (await session)?.changedByScripts ?? []);
  });

  pi.on("tool_result", async (event, ctx) => {
    // A script that called bash wants its whole output.
    if (!isBashToolResult(event) || event.parentToolCallId) return undefined;
    const { shellReducer } = await settingsFor(ctx);
    const ledger = async (): Promise<Session["ledger"] | undefined> => (await openSession?.())?.ledger;
    return shellReducer && (await reducer()).reduceBashResult(event, ctx, shellReducer, ledger);
  });

  // The model sees no result of a script's calls, so the script's own result has to do.
  pi.on("tool_result", async (event, ctx) => {
    if (event.parentToolCallId) return undefined;
    const open: Session | undefined = await session;
    return open?.finish(event, ctx, toolNamed(event.toolName) !== undefined);
  });

  pi.registerCommand("io-tools-settings", {
    description: "Edit the settings of pi-io-tools: [global|project]",
    getArgumentCompletions: (typed) => completeFrom(["global", "project"], typed),
    handler: async (args, ctx) => (await settingsCommand()).editOwnSettings(pi, ctx, args),
  });
  const running = {
    hasFileTools: () => openSession !== undefined,
    onSaved: () => {
      settings = undefined;
    },
  };
  joinWorkbench(pi, {
    name: "pi-io-tools",
    url: import.meta.url,
    load: async () => (await workbench()).workbenchPart(running),
  });

  pi.registerCommand("undo-edits", {
    description: "Take back what the file tools wrote for the last prompt",
    handler: async (args, ctx) => (await undoCommand()).undoEdits(pi, ctx, args, (await openSession?.())?.ledger),
  });

  answer(pi.events, "callEffect", ({ toolName, input }) => toolNamed(toolName)?.effect(input));
  answer(pi.events, "references", (request) => openSession?.().then((open: Session) => open.references(request)));
  answer(pi.events, "anchorsShown", ({ files }) =>
    openSession?.().then(({ ledger }) => {
      for (const file of files) ledger.adopt(file);
      ledger.trim();
      return true;
    }),
  );
}
