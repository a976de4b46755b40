import { messageOf } from "pi-workbench-core/host";
import { CancelledError, choose } from "pi-workbench-core/ui";
import { type FindingList, initialState, navigate, restoredState } from "pi-workbench-core/ui/navigator";
import { buildRequest, type CheckedCall, type FallowCall } from "../commands/request.ts";
import { followUpTo } from "../navigator/actions.ts";
import type { Exit } from "../navigator/keys.ts";
import { listOf } from "../navigator/list.ts";
import { buildPrompt } from "../navigator/prompt.ts";
import { optionalAnalyses } from "../optional/panel.ts";
import { Locator } from "../render/locator.ts";
import { titleOf } from "../render/summary.ts";
import type { Entry, Report } from "../reports/model.ts";
import type { Invocation } from "../session.ts";
import { execute } from "./execute.ts";

interface BrowseOptions {
  title?: string;
  /** Gives the report again after an action. Without it, the one in hand is kept. */
  reload?(): Promise<Report>;
}

/** Shows a report in the navigator, and whatever is opened from it. True when it ended with a prompt in the editor. */
export async function browse(invocation: Invocation, first: Report, options: BrowseOptions = {}): Promise<boolean> {
  const { ctx, session } = invocation;
  const prompt = { fullDetail: false };
  const toList = (shown: Report): FindingList<Entry, Exit> =>
    listOf(shown, { title: options.title ?? titleOf(shown), locator: new Locator(shown.run, ctx.cwd), prompt });
  let report = first;
  let state = initialState(toList(report));
  while (!session.ending.aborted) {
    const closed = await navigate(ctx, state);
    const exit = closed?.result;
    if (!exit) return false;
    if (exit.kind === "prompt") return loadIntoEditor(invocation, report, exit.entries, prompt.fullDetail);
    state = closed.state;
    const followUp = await runFollowUp(invocation, report, exit.kind === "run" ? exit.call : undefined);
    if (followUp && (await browse(invocation, followUp))) return true;
    try {
      if (followUp && options.reload && !session.ending.aborted) report = await options.reload();
    } catch (error) {
      state = { ...state, notice: `Not refreshed: ${messageOf(error)}` };
    }
    // Also for the same report, so that its files are looked at anew.
    if (!session.ending.aborted) state = restoredState(toList(report), state);
  }
  return false;
}

/** Runs an action or, without one, the panel of optional analyses. Undefined when there is no report to show. */
async function runFollowUp(
  invocation: Invocation,
  { run }: Report,
  call: FallowCall | undefined,
): Promise<Report | undefined> {
  const { ctx, session } = invocation;
  try {
    const request: CheckedCall | undefined = call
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
  entries: Entry[],
  fullDetail: boolean,
): Promise<true> {
  const locator = new Locator(report.run, ctx.cwd);
  const prompt = await buildPrompt(report, entries, fullDetail, locator);
  await locator.announce(session.pi.events);
  const draft = ctx.ui.getEditorText();
  ctx.ui.setEditorText(draft.trim() ? `${draft}\n\n${prompt}` : prompt);
  // Setting the text alone does not redraw the screen.
  ctx.ui.notify("The prompt is in the editor. Change it if you like, then send it.", "info");
  return true;
}
