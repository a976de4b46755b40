import { countOf, messageOf, oneLine } from "pi-workbench-core/host/text";
import { initialState, navigate, restoredState } from "pi-workbench-core/ui/navigator";
import type { ReviewReport } from "../findings/report.ts";
import type { Exit } from "../navigator/keys.ts";
import { listOf } from "../navigator/list.ts";
import { headline } from "../output/summary.ts";
import type { Remembered } from "../store/memory.ts";
import { ACTIONS, undoOrRedo } from "./actions.ts";
import { type CommandRun, say } from "./run.ts";

/** Whether the navigator opens again, and what it then says. */
type Sequel = { isOver: true } | { isOver: false; notice?: string };

/** Lets the user work through a review in the terminal, until they leave or start something that needs the screen. */
export async function browse(
  run: CommandRun,
  opened: Remembered,
  { offersAnotherPass = false } = {},
): Promise<"closed" | "another-pass"> {
  const { ctx } = run;
  const report = (): ReviewReport => opened.memory.reportOf(opened.record);
  const headlineAtFirst = headline(report());
  let state = initialState(listOf(report(), ctx.cwd, offersAnotherPass));
  for (;;) {
    const closed = await navigate(ctx, state);
    if (closed?.result?.action === "another-pass") return "another-pass";
    if (!closed?.result) break;
    const sequel = await act(run, opened, closed.result as Act);
    if (sequel.isOver) return "closed";
    const list = listOf(report(), ctx.cwd, offersAnotherPass);
    state = { ...restoredState(list, closed.state), notice: sequel.notice };
  }
  // The result in the transcript is out of date.
  if (headline(report()) !== headlineAtFirst) await say(run, { text: headline(report()) });
  return "closed";
}

type Act = Exit & { action: Exclude<Exit["action"], "another-pass"> };

async function act(run: CommandRun, opened: Remembered, { action, findings }: Act): Promise<Sequel> {
  const { ui } = run.ctx;
  const ids = findings.map(({ id }) => id).join(" ");
  const named = findings.length === 1 ? `${ids} (${oneLine(findings[0]?.title ?? "", 100)})` : ids;
  let text: string | undefined = "";
  if (action === "dismiss") text = await ui.input(`Why dismiss ${named}? Leave it empty for no reason.`);
  if (action === "ask") text = await ui.input(`What do you ask about ${named}? Leave it empty to ask if it is real.`);
  if (action === "post") {
    const isSure = await ui.confirm(`Post ${countOf(findings.length, "finding")} to the pull request?`, ids);
    if (!isSure) return { isOver: false };
  }
  if (text === undefined) return { isOver: false };
  if (action === "fix" || action === "ask" || action === "post") {
    await ACTIONS[action](run, opened, findings, text.trim());
    return { isOver: true };
  }
  try {
    if (action !== "undo") return { isOver: false, notice: await ACTIONS[action](run, opened, findings, text.trim()) };
    await say(run, { text: await undoOrRedo(run, opened.memory, "undo") });
    return { isOver: true };
  } catch (error) {
    return { isOver: false, notice: messageOf(error) };
  }
}
