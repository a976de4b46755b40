import { messageOf } from "pi-workbench-core/host";
import { buildRequest, type Call, type Request } from "../commands/request.ts";
import { followUpTo } from "../navigator/actions.ts";
import { createNavigator } from "../navigator/component.ts";
import { headingOf } from "../navigator/heading.ts";
import type { Exit } from "../navigator/press.ts";
import { buildPrompt } from "../navigator/prompt.ts";
import { initialState, type NavigatorState, restoredState } from "../navigator/state.ts";
import { optionalAnalyses } from "../optional/panel.ts";
import { Locator } from "../render/locator.ts";
import { titleOf } from "../render/summary.ts";
import type { Report } from "../reports/model.ts";
import { choose } from "../ui/dialog.ts";
import { OVERLAY } from "../ui/frame.ts";
import { CancelledError } from "../ui/loader.ts";
import { execute } from "./execute.ts";
import type { Invocation } from "./present.ts";

interface Source {
  title?: string;
  /** Gives the report again after an action. Without it, the one in hand is kept. */
  reload?(): Promise<Report>;
}

/** Shows a report in the navigator, and whatever is opened from it. True when it ended with a prompt in the editor. */
export async function browse(invocation: Invocation, first: Report, source: Source = {}): Promise<boolean> {
  let report = first;
  let state = initialState(report);
  while (!invocation.session.ending.aborted) {
    const closed = await navigate(invocation, report, state, source.title ?? titleOf(report));
    if (!closed || closed.exit.kind === "close") return false;
    const { exit } = closed;
    if (exit.kind === "prompt") return loadIntoEditor(invocation, report, exit);
    state = closed.state;
    const followUp = await runFollowUp(invocation, report, exit.kind === "run" ? exit.call : undefined);
    if (!followUp) continue;
    if (await browse(invocation, followUp)) return true;
    if (!source.reload || invocation.session.ending.aborted) continue;
    try {
      report = await source.reload();
      state = restoredState(report, state);
    } catch (error) {
      state = { ...state, notice: `Not refreshed: ${messageOf(error)}` };
    }
  }
  return false;
}

function navigate(
  { ctx }: Invocation,
  report: Report,
  state: NavigatorState,
  title: string,
): Promise<{ exit: Exit; state: NavigatorState } | undefined> {
  return ctx.ui.custom(
    (screen, theme, _keys, done) =>
      createNavigator({
        heading: headingOf(report, title),
        state,
        locator: new Locator(report.run, ctx.cwd),
        theme,
        screen,
        onExit: (exit, last) => done({ exit, state: last }),
      }),
    { overlay: true, overlayOptions: OVERLAY },
  );
}

/** Runs an action or, without one, the panel of optional analyses. Undefined when there is no report to show. */
async function runFollowUp(
  invocation: Invocation,
  { run }: Report,
  call: Call | undefined,
): Promise<Report | undefined> {
  const { ctx, session } = invocation;
  try {
    const request: Request | undefined = call
      ? await buildRequest(followUpTo(run, call, ctx.cwd), ctx.cwd)
      : await optionalAnalyses(invocation);
    return request && (await execute(invocation, request)).report;
  } catch (error) {
    if (!session.ending.aborted && !(error instanceof CancelledError))
      await choose(ctx, { title: "No result", lines: messageOf(error).split("\n"), choices: ["Back"] });
    return undefined;
  }
}

async function loadIntoEditor(
  { ctx, session }: Invocation,
  report: Report,
  exit: Extract<Exit, { kind: "prompt" }>,
): Promise<true> {
  const locator = new Locator(report.run, ctx.cwd);
  const prompt = await buildPrompt(report, exit.entries, exit.fullDetail, locator);
  await locator.announce(session.pi.events);
  const draft = ctx.ui.getEditorText();
  ctx.ui.setEditorText(draft.trim() ? `${draft}\n\n${prompt}` : prompt);
  // Setting the text alone does not redraw the screen.
  ctx.ui.notify("The prompt is in the editor. Change it if you like, then send it.", "info");
  return true;
}
