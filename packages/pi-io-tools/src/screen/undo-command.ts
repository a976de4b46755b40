import { realpathSync } from "node:fs";
import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { countOf, messageOf, oneLine, plainText, setExitStatus, showOutput } from "pi-workbench-core/host";
import { choose } from "pi-workbench-core/ui";
import { Ledger } from "../anchors/ledger.ts";
import type { FileChange } from "../changes/change-set.ts";
import { commit } from "../changes/commit.ts";
import { planUndo } from "../changes/undo.ts";
import { forgetSteps, hasSteps, stepsOf } from "../changes/undo-store.ts";
import { promptsIn } from "../conversation/prompts.ts";
import { OUTPUT_TYPE } from "../files/locations.ts";

const NOT_COVERED = "What shell commands changed is not covered.";
const MAX_FOR_MODEL = 40;
const VERBS = {
  modify: ["Restore", "Restored"],
  create: ["Restore", "Restored"],
  delete: ["Delete", "Deleted"],
  move: ["Move back", "Moved back"],
} as const;

export async function undoEdits(
  pi: ExtensionAPI,
  ctx: ExtensionCommandContext,
  args: string,
  ledger = new Ledger(ctx.cwd, () => []),
): Promise<void> {
  try {
    if (args.trim()) throw new Error("/undo-edits takes no arguments. Run it again to go back one more prompt.");
    if (!ctx.isIdle()) throw new Error("The agent is still working. Stop it, or wait, and run /undo-edits again.");
    await undoLastPrompt(pi, ctx, ledger);
  } catch (error) {
    setExitStatus(ctx, 2);
    await showOutput(pi, ctx, { type: OUTPUT_TYPE, level: "error", text: `The undo failed. ${messageOf(error)}` });
  }
}

async function undoLastPrompt(pi: ExtensionAPI, ctx: ExtensionCommandContext, ledger: Ledger): Promise<void> {
  // The files hold the work of every branch of the session.
  const prompt = promptsIn(ctx.sessionManager.getEntries()).findLast(({ key }) => hasSteps(key));
  if (!prompt) {
    const text = `Nothing to undo: no write of the file tools is on record for this session. ${NOT_COVERED}`;
    return showOutput(pi, ctx, { type: OUTPUT_TYPE, text });
  }
  const { changes, left } = planUndo(stepsOf(prompt.key), realpathSync.native(ctx.cwd));
  const subject = `the edits for "${oneLine(prompt.text, 60)}"`;
  const leftAlone = [...left].map(([shown, reason]) => `Left alone: ${shown} (${reason})`);
  if (ctx.mode === "tui") {
    const lines = [`Take back ${subject}?`, "", ...leftAlone, ...describe(changes.files, 0), "", NOT_COVERED];
    const choice = await choose(ctx, { title: "Undo edits", lines: lines.map(plainText), choices: ["Cancel", "Undo"] });
    if (choice !== "Undo") return;
  }
  await commit(changes, { ledger });
  forgetSteps(prompt.key);

  const done = describe(changes.files, 1);
  const kept = left.size > 0 ? `, ${left.size} left alone` : "";
  const headline = `Undid ${subject}: ${countOf(done.length, "change")}${kept}.`;
  const lines = [...leftAlone, ...done];
  const more = lines.length > MAX_FOR_MODEL ? [`… and ${lines.length - MAX_FOR_MODEL} more`] : [];
  await showOutput(pi, ctx, {
    type: OUTPUT_TYPE,
    level: left.size > 0 ? "warning" : "info",
    text: [headline, ...lines, NOT_COVERED].join("\n"),
    data: { undone: changes.files.map(({ file }) => file.shown), left: [...left.keys()] },
    forModel: [`The user ran /undo-edits. ${headline}`, ...lines.slice(0, MAX_FOR_MODEL), ...more, NOT_COVERED].join(
      "\n",
    ),
  });
}

function describe(changes: readonly FileChange[], tense: 0 | 1): string[] {
  const lines = changes.map((change) => {
    const destination = change.kind === "move" ? ` to ${change.to.shown}` : "";
    return `${VERBS[change.kind][tense]} ${change.file.shown}${destination}`;
  });
  return [...new Set(lines)];
}
