import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { answer, lazy, registerOrderedTool, withoutFillers } from "pi-workbench-core/entry";
import { type Static, Type } from "typebox";
import { oneOf, prepareReport, reportParameters, verifyParameters } from "../findings/schemas.ts";
import type { ReviewSession } from "../session/state.ts";
import type { Renderers } from "./subagent-view.ts";

const loadSubagent = lazy(() => import("./subagent.ts"));
const loadSubagentView = lazy(() => import("./subagent-view.ts"));
const loadVerify = lazy(() => import("./review-verify.ts"));
const loadReport = lazy(() => import("./review-report.ts"));
const loadOffer = lazy(() => import("../session/offer.ts"));
const loadWrittenReport = lazy(() => import("./written-report.ts"));

/** Inactive until a skill or a command needs them, since their schemas are long. */
const REVIEW_TOOLS = ["review_verify", "review_report"];

const SKILL_FILE = /skills[\\/](?:code-review|simplify)[\\/]SKILL\.md/;
const SKILL_COMMAND = /^\/skill:(?:code-review|simplify)(?:\s|$)/;

const subagentParameters = Type.Object({
  mode: oneOf(["single", "parallel", "chain"]),
  prompts: Type.Array(Type.String()),
  tools: Type.Optional(Type.Array(Type.String(), { description: "Default: yours, without subagent" })),
  model: Type.Optional(Type.String()),
  maxTurns: Type.Optional(Type.Integer({ minimum: 0, description: "Default 25; 0: no tools" })),
});
export type SubagentInput = Static<typeof subagentParameters>;

export function registerTools(session: ReviewSession): void {
  const { pi } = session;
  let ownsSubagent = false;
  registerReviewTools(session);

  pi.on("session_start", async (_event, ctx) => {
    // Pi refuses to start when two packages register one name while loading, so look first, afterwards.
    if (!pi.getAllTools().some(({ name }) => name === "subagent")) {
      registerSubagent(session, ctx.mode === "tui" ? (await loadSubagentView()).SUBAGENT_RENDERERS : undefined);
      ownsSubagent = true;
    }
    // Hosts that have no `appendUsage` do not know `defaultActive` either.
    if (typeof pi.appendUsage !== "function" && !process.argv.some((argument) => argument.includes("review_"))) {
      (await loadOffer()).withdrawTools(session, REVIEW_TOOLS);
    }
  });
  const withdrawRestored = async (_event: unknown, ctx: ExtensionContext): Promise<void> => {
    if (!pi.getActiveTools().some((name) => REVIEW_TOOLS.includes(name))) return;
    (await loadOffer()).withdrawRestored(session, ctx, REVIEW_TOOLS);
  };
  pi.on("session_start", withdrawRestored);
  pi.on("session_tree", withdrawRestored);
  pi.on("input", async ({ text }, ctx) => {
    if (SKILL_COMMAND.test(text)) (await loadOffer()).offerTools(session, ctx, REVIEW_TOOLS);
  });
  pi.on("tool_call", async ({ input }, ctx) => {
    const { path, command } = input as Record<string, unknown>;
    if (SKILL_FILE.test(String(path ?? command))) (await loadOffer()).offerTools(session, ctx, REVIEW_TOOLS);
  });
  pi.on("agent_end", async (event, ctx) => {
    if (!session.undeclared.has("review_report")) return;
    await (await loadWrittenReport()).takeWrittenReport(session, event, ctx);
  });
  // Left active, they would be declared when the session is resumed.
  pi.on("agent_settled", async () => {
    if (session.undeclared.size > 0) (await loadOffer()).withdrawTools(session, [...session.undeclared]);
  });

  answer(pi.events, "callEffect", ({ toolName, input }) => {
    if (REVIEW_TOOLS.includes(toolName)) return { effect: "read" };
    if (toolName !== "subagent" || !ownsSubagent) return undefined;
    return loadSubagent().then(({ subagentEffect }) => subagentEffect(pi, input));
  });
}

function registerSubagent(session: ReviewSession, renderers: Renderers | undefined): void {
  registerOrderedTool(session.pi, {
    name: "subagent",
    label: "subagent",
    description:
      "Run each prompt in a new agent that cannot see this conversation. parallel: all at once. chain: in order, each given the previous answer.",
    parameters: subagentParameters,
    ...renderers,
    prepareArguments: (input) => withoutFillers(input, subagentParameters, { tools: true, maxTurns: true }),
    execute: async (_id, input, signal, onUpdate, ctx) =>
      (await loadSubagent()).subagent(session, input, { ctx, signal, onUpdate }),
  });
}

function registerReviewTools(session: ReviewSession): void {
  const prepareLoadout = (): { hiddenDeclarations: string[] } => ({ hiddenDeclarations: [...session.undeclared] });
  session.pi.registerTool({
    name: "review_verify",
    label: "review_verify",
    description: "Have independent agents try to refute each review finding. The majority gives its verdict.",
    parameters: verifyParameters,
    defaultActive: false,
    prepareArguments: (input) => withoutFillers(input, verifyParameters),
    prepareLoadout,
    execute: async (_id, input, signal, onUpdate, ctx) =>
      (await loadVerify()).reviewVerify(session, input, { ctx, signal, onUpdate }),
  });
  session.pi.registerTool({
    name: "review_report",
    label: "review_report",
    description: "Check and save the result of a review or a clean-up. One invalid finding fails the whole call.",
    parameters: reportParameters,
    defaultActive: false,
    executionMode: "sequential",
    prepareArguments: prepareReport,
    prepareLoadout,
    execute: async (_id, input, _signal, _onUpdate, ctx) => (await loadReport()).reviewReport(session, input, ctx),
  });
}
