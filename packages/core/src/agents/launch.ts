import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type ExtensionAPI, type ExtensionContext, getPackageDir, parseArgs } from "@earendil-works/pi-coding-agent";
import { isInside } from "../host/paths.ts";
import type { AgentJob } from "./job.ts";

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

/** The program and arguments that start a child for `job`. */
export function childCommand(parent: AgentParent, job: AgentJob): { program: string; args: string[] } {
  const { program, script, ownArguments } = runningPi();
  const tools = job.maxTurns === 0 ? [] : [...job.tools, ...(job.answerTool ? [job.answerTool.name] : [])];
  const args = [
    ...script,
    ...["--mode", "json", "-p", "--no-session"],
    // First, so that it has unpacked the prompt before any other extension sees it.
    ...["-e", CHILD_EXTENSION],
    ...inheritedFlags(ownArguments),
    ...modelFlags(parent, job, ownArguments),
    ...["--thinking", job.thinking ?? parent.thinking],
    ...(parent.approved === undefined ? [] : [parent.approved ? "--approve" : "--no-approve"]),
    ...(tools.length > 0 ? ["--tools", tools.join(",")] : ["--no-tools"]),
    ...(needsNoMcp(tools) ? ["--no-mcp"] : []),
  ];
  return { program, args };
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

function inheritedFlags(ownArguments: string[]): string[] {
  const own = parseArgs(ownArguments);
  // A source such as `npm:name` stays as it is.
  const located = (source: string): string => (existsSync(source) ? resolve(source) : source);
  const extensions = (own.extensions ?? []).filter((source) => source !== CHILD_EXTENSION);
  return [
    ...extensions.flatMap((source) => ["-e", located(source)]),
    ...(own.skills ?? []).flatMap((source) => ["--skill", located(source)]),
    ...(own.excludeTools?.length ? ["--exclude-tools", own.excludeTools.join(",")] : []),
    ...(own.noExtensions ? ["--no-extensions"] : []),
    ...(own.noSkills ? ["--no-skills"] : []),
    ...(own.noContextFiles ? ["--no-context-files"] : []),
    ...(own.noMcp ? ["--no-mcp"] : []),
  ];
}

function modelFlags({ model, keyedProvider }: AgentParent, job: AgentJob, ownArguments: string[]): string[] {
  const { apiKey } = parseArgs(ownArguments);
  // The key must reach no other provider, so it goes only beside `--provider`. Pi takes it in no way but this flag.
  const on = (provider: string, pattern: string): string[] => [
    ...["--provider", provider, "--model", pattern],
    ...(apiKey && provider === keyedProvider ? ["--api-key", apiKey] : []),
  ];
  if (!job.model) return model ? on(model.provider, model.id) : [];
  const isKeyed = keyedProvider !== undefined && job.model.startsWith(`${keyedProvider}/`);
  return isKeyed ? on(keyedProvider, job.model.slice(keyedProvider.length + 1)) : ["--model", job.model];
}

/** A child that can reach no MCP tool should not start the user's MCP servers. Older hosts have none, nor the flag. */
function needsNoMcp(tools: string[]): boolean {
  const reachesMcp = tools.some((name) => name.includes("mcp") || name === "codemode" || name === "tool_search");
  return !reachesMcp && parseArgs(["--no-mcp"]).noMcp === true;
}
