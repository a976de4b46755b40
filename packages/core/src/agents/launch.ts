import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type ExtensionAPI, type ExtensionContext, getPackageDir, parseArgs } from "@earendil-works/pi-coding-agent";
import { isInside } from "../host/paths.ts";
import type { AgentJob, AnswerTool } from "./job.ts";

/** What children take over from the Pi that starts them. Plain values, which outlive the context that they came from. */
export interface AgentParent {
  cwd: string;
  model?: { provider: string; id: string };
  thinking: string;
  /** The provider to which Pi gave the key from its `--api-key`. */
  keyedProvider?: string;
  /** Whether the user let Pi load the project's own resources. Undefined leaves it to their saved decision. */
  approved?: boolean;
}

const CHILD_EXTENSION = fileURLToPath(new URL("./child-extension.ts", import.meta.url));

const SWITCHES = {
  noExtensions: "--no-extensions",
  noSkills: "--no-skills",
  noPromptTemplates: "--no-prompt-templates",
  noContextFiles: "--no-context-files",
  noBuiltinTools: "--no-builtin-tools",
  noMcp: "--no-mcp",
  offline: "--offline",
} as const;

// It says how the user's session began, not what holds now. While plan mode is on, children get read-only tools.
const PLAN_FLAG = "plan";

/**
 * `hadProjectResources` says whether the project held anything that needs trust when the session began. If not, Pi
 * calls it trusted without asking, which must not pass to an extension that a checkout has brought in since.
 */
export function agentParent(pi: ExtensionAPI, ctx: ExtensionContext, hadProjectResources: boolean): AgentParent {
  const { modelRegistry } = ctx;
  const providers = new Set(modelRegistry.getAll().map(({ provider }) => provider));
  return {
    cwd: ctx.cwd,
    model: ctx.model && { provider: ctx.model.provider, id: ctx.model.id },
    thinking: pi.getThinkingLevel(),
    keyedProvider: [...providers].find((name) => modelRegistry.getProviderAuthStatus(name).source === "runtime"),
    approved: ctx.isProjectTrusted() ? hadProjectResources || undefined : false,
  };
}

/** In one order whichever of them the job is to call, since the list is part of what a provider caches. */
export function answerToolsOf({ answerTool, otherAnswerTools = [] }: AgentJob): AnswerTool[] {
  if (!answerTool) return [];
  const others = otherAnswerTools.filter(({ name }) => name !== answerTool.name);
  return [answerTool, ...others].sort((a, b) => a.name.localeCompare(b.name));
}

export function childTools(job: AgentJob): string[] {
  if (job.maxTurns === 0) return [];
  const own = [...answerToolsOf(job), ...(job.parentTools ?? [])];
  return [...job.tools, ...own.map(({ name }) => name)];
}

/** The program and arguments that start a child for `job`. */
export function childCommand(parent: AgentParent, job: AgentJob): { program: string; args: string[] } {
  const { program, script, ownArguments } = runningPi();
  const own = parseArgs(ownArguments);
  const args = [...script, "--mode", "json", "-p", "--no-session"];
  // First, so that it has unpacked the prompt before any other extension sees it.
  args.push("-e", CHILD_EXTENSION);
  args.push(...inheritedFlags(own), ...modelFlags(parent, job, own.apiKey), ...toolFlags(childTools(job)));
  args.push("--thinking", job.thinking ?? parent.thinking);
  const approved = parent.approved ?? own.projectTrustOverride;
  if (approved !== undefined) args.push(approved ? "--approve" : "--no-approve");
  if (job.shared) args.push("--session-id", cacheKey(job.shared));
  return { program, args };
}

/** Pi makes OpenAI's `prompt_cache_key`, and every gateway's routing header, from the session's id. */
function cacheKey(shared: string): string {
  return createHash("sha256").update(`${process.pid}\n${shared}`).digest("hex").slice(0, 32);
}

function runningPi(): { program: string; script: string[]; ownArguments: string[] } {
  const [, script = "", ...ownArguments] = process.argv;
  // A compiled binary's script lies in a file system of its own.
  if (/^\/\$bunfs\/|[\\/]~BUN[\\/]/.test(script)) return { program: process.execPath, script: [], ownArguments };
  const isPi = existsSync(script) && isInside(realpathSync(getPackageDir()), realpathSync(script));
  // Otherwise another program embeds Pi, and its arguments are not Pi's.
  return isPi
    ? { program: process.execPath, script: [script], ownArguments }
    : { program: "pi", script: [], ownArguments: [] };
}

/** The user's flags that say what an agent loads, is told and may do. Those about the session or the screen stay behind. */
function inheritedFlags(own: ReturnType<typeof parseArgs>): string[] {
  const flags: string[] = [];
  const pass = (flag: string, sources: string[] = []): void => {
    // A source such as `npm:name`, or a prompt given as text, stays as it is.
    for (const source of sources) flags.push(flag, existsSync(source) ? resolve(source) : source);
  };
  pass(
    "-e",
    own.extensions?.filter((source) => source !== CHILD_EXTENSION),
  );
  pass("--skill", own.skills);
  pass("--prompt-template", own.promptTemplates);
  pass("--append-system-prompt", own.appendSystemPrompt);
  if (own.systemPrompt !== undefined) pass("--system-prompt", [own.systemPrompt]);
  if (own.excludeTools?.length) flags.push("--exclude-tools", own.excludeTools.join(","));
  for (const [name, flag] of Object.entries(SWITCHES)) {
    if (own[name as keyof typeof SWITCHES]) flags.push(flag);
  }
  for (const [name, value] of own.unknownFlags) {
    if (name !== PLAN_FLAG) flags.push(value === true ? `--${name}` : `--${name}=${value}`);
  }
  return flags;
}

function modelFlags({ model, keyedProvider }: AgentParent, job: AgentJob, apiKey: string | undefined): string[] {
  // The key must reach no other provider, so it goes only beside `--provider`. Pi takes it in no way but this flag.
  const on = (provider: string, pattern: string): string[] => {
    const flags = ["--provider", provider, "--model", pattern];
    if (apiKey && provider === keyedProvider) flags.push("--api-key", apiKey);
    return flags;
  };
  if (!job.model) return model ? on(model.provider, model.id) : [];
  const isKeyed = keyedProvider !== undefined && job.model.startsWith(`${keyedProvider}/`);
  return isKeyed ? on(keyedProvider, job.model.slice(keyedProvider.length + 1)) : ["--model", job.model];
}

function toolFlags(tools: string[]): string[] {
  const flags = tools.length > 0 ? ["--tools", tools.join(",")] : ["--no-tools"];
  if (needsNoMcp(tools)) flags.push("--no-mcp");
  return flags;
}

/** A child that can reach no MCP tool should not start the user's MCP servers. Older hosts have none, nor the flag. */
function needsNoMcp(tools: string[]): boolean {
  const reachesMcp = tools.some((name) => name.includes("mcp") || name === "codemode" || name === "tool_search");
  return !reachesMcp && parseArgs(["--no-mcp"]).noMcp === true;
}
