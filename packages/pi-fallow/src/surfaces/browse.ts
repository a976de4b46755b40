import { lazy } from "pi-workbench-core/entry";
import { countOf, messageOf } from "pi-workbench-core/host";
import { CancelledError, choose } from "pi-workbench-core/ui";
import { type FindingList, initialState, navigate, restoredState } from "pi-workbench-core/ui/navigator";
import { buildRequest } from "../commands/request.ts";
import { identityOf } from "../history/compare.ts";
import { followUpTo } from "../navigator/actions.ts";
import type { Exit } from "../navigator/exit.ts";
import { listOf } from "../navigator/list.ts";
import { buildPrompt } from "../navigator/prompt.ts";
import { optionalAnalyses } from "../optional/panel.ts";
import { Locator } from "../render/locator.ts";
import { titleOf } from "../render/summary.ts";
import type { Entry, Report } from "../reports/model.ts";
import type { Invocation } from "../session.ts";
import type { Acted } from "./act.ts";
import { execute } from "./execute.ts";

const loadAct = lazy(() => import("./act.ts"));

interface BrowseOptions {
  title?: string;
  /** Gives the report again after an action. Without it, the one in hand is kept. */
  reload?(): Promise<Report>;
}

/** What came of leaving the navigator for a while. */
interface Excursion extends Partial<Acted> {
  endedInPrompt?: boolean;
  /** Another report was looked at, which can take any time. */
  wasAway?: boolean;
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
    const excursion = await leaveFor(invocation, report, exit).catch((error) => showFailure(invocation, error));
    if (excursion.endedInPrompt || session.ending.aborted) return excursion.endedInPrompt === true;
    const refreshed = await refresh(report, excursion, options);
    report = refreshed.report;
    // Also for the same report, so that its files are looked at anew.
    const restored = restoredState(toList(report), closed.state);
    state = { ...restored, notice: refreshed.notice ?? restored.notice };
  }
  return false;
}

async function leaveFor(
  invocation: Invocation,
  report: Report,
  exit: Exclude<Exit, { kind: "prompt" }>,
): Promise<Excursion> {
  if (exit.kind === "act") return (await loadAct()).act(invocation, report, exit);
  const { cwd } = invocation.ctx;
  const request =
    exit.kind === "run"
      ? await buildRequest(followUpTo(report.run, exit.call, cwd), cwd)
      : await optionalAnalyses(invocation);
  if (!request) return {};
  return { wasAway: true, endedInPrompt: await browse(invocation, (await execute(invocation, request)).report) };
}

async function showFailure({ ctx, session }: Invocation, error: unknown): Promise<Excursion> {
  if (!session.ending.aborted && !(error instanceof CancelledError))
    await choose(ctx, { title: "No result", lines: messageOf(error).split("\n"), choices: ["Back"] });
  return {};
}

async function refresh(
  report: Report,
  { wasAway, mayHaveWritten, notice, settled = [] }: Excursion,
  { reload }: BrowseOptions,
): Promise<{ report: Report; notice?: string }> {
  if (!reload || !(wasAway || mayHaveWritten)) return { report, notice };
  try {
    const again = await reload();
    // A report from the history is from before the write, and says nothing about it.
    const isFresh = again.run.startedAt > report.run.startedAt;
    const remaining = isFresh ? stillReported(settled, report, again) : 0;
    const warning = remaining > 0 && `Written, but Fallow still reports ${countOf(remaining, "finding")}; u undoes it.`;
    return { report: again, notice: warning || notice };
  } catch (error) {
    return { report, notice: `Not refreshed: ${messageOf(error)}` };
  }
}

// By counts, since several findings may share an identity.
function stillReported(settled: Entry[], before: Report, after: Report): number {
  const [wanted, had, has] = [settled, before.findings, after.findings].map((list) => Map.groupBy(list, identityOf));
  let remaining = 0;
  for (const [identity, { length }] of wanted ?? []) {
    const gone = (had?.get(identity)?.length ?? 0) - (has?.get(identity)?.length ?? 0);
    remaining += Math.max(0, length - gone);
  }
  return remaining;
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
