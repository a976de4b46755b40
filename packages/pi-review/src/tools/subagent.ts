import { type AgentToolResult, type ExtensionAPI, truncateHead } from "@earendil-works/pi-coding-agent";
import { type AgentJob, type AgentResult, mayNest } from "pi-workbench-core/agents";
import { countOf } from "pi-workbench-core/host/text";
import type { CallEffect } from "pi-workbench-core/protocol";
import { type Agents, READING_TOOLS } from "../agents/agents.ts";
import { isPlanning, type ReviewSession } from "../session/state.ts";
import { readOnlyTools } from "../session/team.ts";
import { saveFile } from "../store/files.ts";
import { type RunningCall, withCallTeam } from "./call.ts";
import type { SubagentInput } from "./register.ts";
import { type AgentDetails, gistOf } from "./subagent-view.ts";

const MAX_PROMPTS = 64;
const MAX_RESULT_BYTES = 48_000;

export async function subagent(
  session: ReviewSession,
  input: SubagentInput,
  call: RunningCall,
): Promise<AgentToolResult<unknown>> {
  const { mode, prompts, model } = input;
  checkPrompts(input);
  const { tools, notes } = await chooseTools(session.pi, input.tools);
  // Beside a list of tools, "no tools" can only be a filler.
  const maxTurns = input.maxTurns === 0 && input.tools?.length ? undefined : input.maxTurns;
  if (input.tools?.length === 0)
    notes.push("The agents had no tools, since tools was empty. Leave it out, or list some.");
  if (maxTurns === 0)
    notes.push("With maxTurns 0, each agent gave one answer with no tools. Leave it out, or raise it.");
  if (mode === "single" && prompts.length > 1) {
    notes.push(`single runs only the first prompt, so ${prompts.length - 1} did not run. Use parallel or chain.`);
  }
  return withCallTeam(session, call, async (team) => {
    const jobs = prompts
      .slice(0, mode === "single" ? 1 : undefined)
      .map((prompt) => ({ prompt, tools, model, maxTurns }));
    const results = await (mode === "chain"
      ? runChain(team, jobs)
      : Promise.all(jobs.map((job, index) => team.run(`agent ${index + 1}`, job))));
    if (results.length < jobs.length) {
      notes.push(`The chain stopped there, so ${countOf(jobs.length - results.length, "later prompt")} did not run.`);
    }
    const done = results.filter((result) => result.status === "done").length;
    const budget = Math.floor(MAX_RESULT_BYTES / results.length);
    const sections = await Promise.all(results.map((result, index) => describe(result, index, budget)));
    const headline = `${done} of ${countOf(jobs.length, "agent")} answered${team.setting.signal.aborted ? " before the batch was cancelled" : ""}.`;
    const text = [headline, ...sections, ...notes].join("\n\n");
    if (done === 0 || team.setting.signal.aborted) throw new Error(text);
    const agents = results.map(detailsOf);
    return { text, details: { version: 1, mode, agents } };
  });
}

function detailsOf(result: AgentResult): AgentDetails {
  const { status, turns, usage } = result;
  return { status, turns, usage, gist: gistOf(result.status === "done" ? result.text : result.reason) };
}

export async function subagentEffect(pi: ExtensionAPI, { tools }: Record<string, unknown>): Promise<CallEffect> {
  const onlyReads = Array.isArray(tools) && tools.every((name) => READING_TOOLS.includes(name));
  if (onlyReads || (await isPlanning(pi))) return { effect: "read" };
  return { effect: "unknown", reason: "starts agents whose tools can change files" };
}

function checkPrompts({ prompts }: SubagentInput): void {
  if (prompts.length === 0 || prompts.length > MAX_PROMPTS) {
    throw new Error(`Give between 1 and ${MAX_PROMPTS} prompts, not ${prompts.length}.`);
  }
  const blank = prompts.findIndex((prompt) => prompt.trim() === "");
  if (blank >= 0) throw new Error(`Prompt ${blank + 1} is empty. Say what that agent should do.`);
}

/** A child never gets a tool that its parent could not have. */
async function chooseTools(
  pi: ExtensionAPI,
  asked: string[] | undefined,
): Promise<{ tools: string[]; notes: string[] }> {
  const known = pi.getAllTools().map(({ name }) => name);
  const unknown = asked?.filter((name) => !known.includes(name)) ?? [];
  if (unknown.length > 0) {
    throw new Error(`There is no tool named ${unknown.join(" or ")}. Choose from: ${known.join(", ")}.`);
  }
  if (await isPlanning(pi)) {
    const allowed = readOnlyTools(pi).filter((name) => known.includes(name));
    const tools = (asked ?? allowed).filter((name) => allowed.includes(name));
    return {
      tools,
      notes: [`Plan mode is on, so the agents had only read-only tools: ${tools.join(", ") || "none"}.`],
    };
  }
  if (!asked) return { tools: pi.getActiveTools().filter((name) => !/^(?:subagent$|review_)/.test(name)), notes: [] };
  if (!asked.includes("subagent") || mayNest()) return { tools: asked, notes: [] };
  return {
    tools: asked.filter((name) => name !== "subagent"),
    notes: ["The agents did not get subagent: that would nest deeper than PI_SUBAGENT_MAX_SPAWN_DEPTH allows."],
  };
}

async function runChain(team: Agents, jobs: AgentJob[]): Promise<AgentResult[]> {
  const results: AgentResult[] = [];
  for (const job of jobs) {
    const previous = results.at(-1);
    if (previous && previous.status !== "done") break;
    const prompt = previous ? `${job.prompt}\n\nThe previous agent answered:\n\n${wholeText(previous)}` : job.prompt;
    results.push(await team.run(`agent ${results.length + 1} of ${jobs.length}`, { ...job, prompt }));
  }
  return results;
}

async function describe(result: AgentResult, index: number, maxBytes: number): Promise<string> {
  const heading = `## Agent ${index + 1}`;
  const text = await bounded(wholeText(result), maxBytes);
  if (result.status === "done") return `${heading}\n${text}`;
  return `${heading} failed: ${result.reason}${text && `\nIts last words:\n${text}`}`;
}

// A child may give its report beside a tool call, and end with no more than "see above".
function wholeText({ text, earlierText }: AgentResult): string {
  return earlierText ? `${text}\n\nBefore that, it wrote:\n${earlierText}` : text;
}

async function bounded(text: string, maxBytes: number): Promise<string> {
  const { content, truncated, totalBytes, outputBytes, outputLines } = truncateHead(text, { maxBytes });
  if (!truncated) return text;
  const path = await saveFile(text, "md");
  const rest = JSON.stringify({ path, offset: outputLines + 1 });
  return `${content}\n[${totalBytes - outputBytes} more bytes: read ${rest}]`;
}
