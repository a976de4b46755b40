import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { answer, lazy, registerOrderedTool, withoutFillers } from "pi-workbench-core/entry";
import { Type } from "typebox";
import type { Depth } from "./snapshot.ts";

const TOOL = "repo_state";
const CACHE_MS = 3000;
/** Any other tool may change files or refs. */
const READ_ONLY_TOOLS = new Set([TOOL, "read", "grep", "find", "ls", "search", "refs"]);

const PARAMETERS = Type.Object({
  force: Type.Optional(Type.Boolean({ description: "Skip the 3 s cache" })),
  depth: Type.Optional(Type.Unsafe<Depth>({ type: "string", enum: ["quick", "full"] })),
});

const loadSnapshot = lazy(() => import("./snapshot.ts"));

export function registerRepoStateTool(pi: ExtensionAPI): void {
  // Replaced, not cleared, so that a snapshot still being taken lands in the discarded map.
  let cache = new Map<string, { text: string; takenAt: number }>();
  const forget = (): void => {
    cache = new Map();
  };
  pi.on("before_agent_start", forget);
  pi.on("user_bash", forget);
  pi.on("tool_execution_end", ({ toolName }) => {
    if (!READ_ONLY_TOOLS.has(toolName)) forget();
  });
  answer(pi.events, "callEffect", ({ toolName }) => (toolName === TOOL ? { effect: "read" } : undefined));

  // Asked for in one message with an edit, it must see that edit.
  registerOrderedTool(pi, {
    name: TOOL,
    label: "Repository state",
    description:
      "Git snapshot: branch, operation in progress and dirty counts. full (the default) adds diff, commits, remotes, worktrees and stashes.",
    promptSnippet: "Git status, diff size and log in one call",
    // Not strict: Claude allows 16 optional parameters over all strict tools, and the file and shell tools need them.
    parameters: PARAMETERS,
    prepareArguments: (input) => withoutFillers(input, PARAMETERS),
    annotations: { readOnlyHint: true, openWorldHint: false },
    async execute(_id, { force, depth = "full" }, signal, _onUpdate, { cwd }) {
      const key = `${depth} ${cwd}`;
      const current = cache;
      const kept = current.get(key);
      if (kept && !force && performance.now() - kept.takenAt < CACHE_MS) {
        return { content: [{ type: "text", text: kept.text }], details: { cached: true } };
      }
      const text = await (await loadSnapshot()).takeSnapshot(cwd, depth, signal);
      // Whatever is kept for the other depth is older than what the model is about to see.
      current.clear();
      current.set(key, { text, takenAt: performance.now() });
      return { content: [{ type: "text", text }], details: { cached: false } };
    },
  });
}
