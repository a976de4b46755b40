// Every write that the user asks for goes through here: show the diff, ask, record it, write.
import { countOf } from "pi-workbench-core/host";
import { choose } from "pi-workbench-core/ui";
import type { Change } from "../changes/change.ts";
import { describeChange } from "../changes/diff.ts";
import { commit, forget, lastRecord, planUndo, undo } from "../changes/undo.ts";
import type { Invocation } from "../session.ts";
import { recordFixedFiles } from "./fixed-files.ts";
import { say } from "./present.ts";

async function confirm({ ctx, session }: Invocation, change: Change, verb = "Write"): Promise<boolean> {
  const agree = `${verb} ${countOf(change.files.length, "file")}`;
  const choice = await choose(ctx, { title: change.title, lines: describeChange(change), choices: ["Cancel", agree] });
  return choice === agree && !session.ending.aborted;
}

/** False when the user declined. */
export async function confirmAndWrite(invocation: Invocation, change: Change): Promise<boolean> {
  if (!(await confirm(invocation, change))) return false;
  commit(invocation.ctx.cwd, change);
  recordFixedFiles(invocation, change.root, pathsOf(change));
  return true;
}

/** Takes back the last write, and returns the files that it restored. Only a terminal asks first. */
export async function undoLast(invocation: Invocation): Promise<string[]> {
  const record = lastRecord(invocation.ctx.cwd);
  const change = planUndo(record);
  const files = pathsOf(change);
  const asks = invocation.ctx.mode === "tui" && files.length > 0;
  if (asks && !(await confirm(invocation, change, "Restore"))) return [];
  undo(record, change);
  recordFixedFiles(invocation, change.root, files);
  const text = `${change.title}. ${files.length > 0 ? `Restored ${files.join(", ")}.` : "Its files were as before already."}`;
  await say(invocation, { text, forModel: `The user, in /fallow. ${text}`, data: { version: 1, kind: "undo", files } });
  return files;
}

export function skipLast(invocation: Invocation): Promise<void> {
  forget(lastRecord(invocation.ctx.cwd));
  const text = "The last write stays, and /fallow undo now takes back the one before it.";
  return say(invocation, { text, data: { version: 1, kind: "undo", files: [] } });
}

function pathsOf({ files }: Change): string[] {
  return files.map(({ path }) => path);
}
