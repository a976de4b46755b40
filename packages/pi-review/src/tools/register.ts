import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { lazy } from "pi-workbench-core/entry";
import { answer, type CallEffect } from "pi-workbench-core/protocol";
import { isPlanning, type ReviewSession } from "../session.ts";
import { forgiveCase, reportParameters, subagentParameters, verifyParameters } from "./schemas.ts";

const loadSubagent = lazy(() => import("./subagent.ts"));
const loadVerify = lazy(() => import("./review-verify.ts"));
const loadReport = lazy(() => import("./review-report.ts"));

/** Inactive until a skill or a command needs them, since their schemas are long. */
const REVIEW_TOOLS = ["review_verify", "review_report"];

const SKILL_FILE = /skills[\\/](?:code-review|simplify)[\\/]SKILL\.md/;
const SKILL_COMMAND = /^\/skill:(?:code-review|simplify)(?:\s|$)/;

export function registerTools(session: ReviewSession): void {
  const { pi } = session;
  let ownsSubagent = false;
  registerReviewTools(session);

  pi.on("session_start", () => {
    // Pi refuses to start when two packages register one name while loading, so look first, afterwards.
    if (!pi.getAllTools().some(({ name }) => name === "subagent")) {
      registerSubagent(session);
      ownsSubagent = true;
    }
    // Hosts that have no `appendUsage` do not know `defaultActive` either.
    if (typeof pi.appendUsage !== "function" && !process.argv.some((argument) => argument.includes("review_"))) {
      pi.setActiveTools(pi.getActiveTools().filter((name) => !REVIEW_TOOLS.includes(name)));
    }
  });
  pi.on("input", ({ text }) => {
    if (SKILL_COMMAND.test(text)) activate(pi, REVIEW_TOOLS);
  });
  pi.on("tool_call", ({ input }) => {
    const { path, command } = input as Record<string, unknown>;
    if (SKILL_FILE.test(String(path ?? command))) activate(pi, REVIEW_TOOLS);
  });

  answer(pi.events, "callEffect", ({ toolName }) => {
    if (REVIEW_TOOLS.includes(toolName)) return { effect: "read" };
    return toolName === "subagent" && ownsSubagent ? subagentEffect(pi) : undefined;
  });
}

export function activate(pi: ExtensionAPI, names: string[]): void {
  const active = pi.getActiveTools();
  const missing = names.filter((name) => !active.includes(name));
  if (missing.length > 0) pi.setActiveTools([...active, ...missing]);
}

async function subagentEffect(pi: ExtensionAPI): Promise<CallEffect> {
  if (await isPlanning(pi)) return { effect: "read" };
  return { effect: "unknown", reason: "starts agents whose tools can change files" };
}

function registerSubagent(session: ReviewSession): void {
  session.pi.registerTool({
    name: "subagent",
    label: "subagent",
    description:
      "Run each prompt in a new agent that cannot see this conversation. parallel: all at once. chain: in order, each given the previous answer.",
    parameters: subagentParameters,
    execute: async (_id, input, signal, onUpdate, ctx) =>
      (await loadSubagent()).subagent(session, input, { ctx, signal, onUpdate }),
  });
}

function registerReviewTools(session: ReviewSession): void {
  session.pi.registerTool({
    name: "review_verify",
    label: "review_verify",
    description: "Have independent agents try to refute each review finding. The majority gives its verdict.",
    parameters: verifyParameters,
    defaultActive: false,
    execute: async (_id, input, signal, onUpdate, ctx) =>
      (await loadVerify()).reviewVerify(session, input, { ctx, signal, onUpdate }),
  });
  session.pi.registerTool({
    name: "review_report",
    label: "review_report",
    description: "Check and save the result of a review or a clean-up. One invalid finding fails the whole call.",
    parameters: reportParameters,
    defaultActive: false,
    prepareArguments: forgiveCase,
    execute: async (_id, input, _signal, _onUpdate, ctx) => (await loadReport()).reviewReport(session, input, ctx),
  });
}
