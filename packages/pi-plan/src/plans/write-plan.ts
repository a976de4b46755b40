import { type ExtensionAPI, type ExtensionContext, getMarkdownTheme } from "@earendil-works/pi-coding-agent";
import { Container, Markdown, Spacer, Text } from "@earendil-works/pi-tui";
import { displayPath, oneLine, plainText } from "pi-workbench-core/host";
import { Type } from "typebox";
import { PLAN_TOOLS } from "../mode/own-tools.ts";
import type { PlanSettings } from "../settings.ts";
import type { ModeStore } from "../state.ts";
import { savePlan } from "./files.ts";
import { planFolder } from "./saved.ts";
import { suggestCommand } from "./suggestion.ts";

const parameters = Type.Object({
  title: Type.String({ description: "A few words" }),
  content: Type.String({ description: "The whole plan, in Markdown" }),
});

const APPROVE = "/plan-approve";

export function registerWritePlan(
  pi: ExtensionAPI,
  store: ModeStore,
  readSettings: (ctx: ExtensionContext) => PlanSettings,
): void {
  let isUnannounced = false;

  pi.registerTool<typeof parameters, { path: string }>({
    name: "write_plan",
    label: "Write plan",
    description: PLAN_TOOLS.write_plan,
    parameters,
    constrainedSampling: { type: "json_schema", strict: "prefer" },
    executionMode: "sequential",
    async execute(_id, { title, content }, _signal, _onUpdate, ctx) {
      if (!store.state.planning) throw new Error("write_plan works only in plan mode, which is off.");
      const plan = await savePlan(planFolder(readSettings(ctx), ctx.cwd), title, content);
      store.update({ draft: plan.path, previousDraft: store.state.draft });
      isUnannounced = true;
      const path = displayPath(ctx.cwd, plan.path);
      const text = `Saved ${path}. Do not start on it: the user will review it and approve with ${APPROVE}.`;
      return { content: [{ type: "text", text }], details: { path } };
    },
    renderCall: ({ title }, theme) =>
      new Text(`${theme.fg("toolTitle", theme.bold("plan"))} ${oneLine(String(title ?? ""), 200)}`, 0, 0),
    renderResult({ content: [first], details }, _options, theme, { args }) {
      if (!details?.path) return new Text(theme.fg("error", first?.type === "text" ? plainText(first.text) : ""), 0, 0);
      // Never collapsed: this is what the user is about to approve.
      const view = new Container();
      view.addChild(new Spacer(1));
      view.addChild(new Markdown(plainText(args.content), 0, 0, getMarkdownTheme()));
      view.addChild(new Spacer(1));
      view.addChild(new Text(theme.fg("muted", `Saved as ${details.path}`), 0, 0));
      return view;
    },
  });

  pi.on("agent_settled", (_event, ctx) => {
    if (!isUnannounced) return;
    isUnannounced = false;
    if (!store.state.draft || !ctx.hasUI) return;
    // Over RPC the editor cannot be read, so it cannot be known to be empty.
    const isEmpty = ctx.mode === "tui" && ctx.ui.getEditorText() === "";
    if (isEmpty) suggestCommand(APPROVE, ctx);
    const next = isEmpty ? "Press Enter to review it, or type your feedback." : `Review it with ${APPROVE}.`;
    ctx.ui.notify(`The plan is ready. ${next}`, "info");
  });
}
