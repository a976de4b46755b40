import { realpathSync } from "node:fs";
import { displayPath } from "pi-workbench-core/host";
import { countOf } from "pi-workbench-core/host/text";
import { commitRefactoring } from "../changes/commit.ts";
import { diffsOf } from "../changes/describe.ts";
import { describeUnchecked, errorsAsData, showErrors } from "../diagnostics/report.ts";
import { pathAfter } from "../files/layout.ts";
import { Listing, type ToolOutput } from "../output/listing.ts";
import { showModifications } from "../refactor/modification.ts";
import { type MovePlan, planMove } from "../refactor/move/plan.ts";
import { showRemarks } from "../refactor/move/report.ts";
import type { ToolContext } from "./context.ts";
import type { MoveInput } from "./definitions.ts";

const MAX_ERRORS = 20;
const SAMPLE = { files: 10, hunksPerFile: 3 };

export async function move({ from, to, apply = false }: MoveInput, ctx: ToolContext): Promise<ToolOutput> {
  const plan = await planMove(from, to, ctx);
  const { changes, moves, rehearsal, blockers } = plan;
  const { maxVisibleLines: maxLines, maxBytes } = ctx.settings.renamePlanBudget;
  const listing = new Listing(ctx.settings.read.maxLineChars, { maxLines, maxBytes });
  const base = realpathSync.native(ctx.cwd);
  const shown = (path: string): string => displayPath(base, path);
  const [title = "", ...companions] = moves.map((one) => `${shown(one.from)} -> ${shown(one.to)}`);
  const data = { errors: errorsAsData(rehearsal.errors, ctx.cwd), blockers: blockers.map(({ reason }) => reason) };

  if (blockers.length > 0 || rehearsal.errors.length > 0 || rehearsal.unchecked.size > 0) {
    listing.note(`Move blocked: ${title}. Nothing was written.`);
    showObstacles(listing, plan, ctx);
    // A dry run that finds a blocker has done its job; an apply has failed.
    if (apply) throw new Error(listing.toString());
    return listing.output({ ...data, status: "blocked" });
  }
  if (apply) await commitRefactoring(changes, ctx, "moved");

  const created = changes.files.filter(({ kind }) => kind === "create").map(({ file }) => file.shown);
  const size = `${countOf(plan.movedFiles.length, "file")}; references change in ${countOf(plan.edits.length, "file")}`;
  listing.note(
    apply ? `Moved ${title} (${size})` : `Dry run: ${title} (${size}). Repeat with apply: true to write it.`,
    ...companions.map((companion) => `With it: ${companion}`),
    ...created.map((path) => `New file: ${path}`),
    describeRehearsal(plan),
  );
  const edits = plan.edits.map((edit) => {
    const real = apply ? pathAfter(moves, edit.file.real) : edit.file.real;
    return { ...edit, file: { real, shown: shown(real) } };
  });
  showModifications(listing, edits, { isApplied: apply, ledger: ctx.ledger, sample: SAMPLE });
  showRemarks(listing, plan.remarks, plan, { ...ctx, isApplied: apply });

  const moved = plan.movedFiles.flatMap((path) => [shown(path), shown(pathAfter(moves, path))]);
  const files = [...new Set([...moved, ...edits.map(({ file }) => file.shown), ...created])];
  const diffs = diffsOf(changes.files);
  const output = listing.output({ ...data, files, status: apply ? "applied" : "ready" });
  return { ...output, details: apply ? { diffs, modifiedFiles: files } : { diffs } };
}

function describeRehearsal({ rehearsal: { checked, checkers }, remarks }: MovePlan): string {
  const mentions = remarks.length === 0 ? " Nothing else names the old path." : "";
  if (checked.size === 0) return `No file of a language that can be checked is affected.${mentions}`;
  return `No new error in ${countOf(checked.size, "file")}, by ${[...checkers].join(" and ")}.${mentions}`;
}

function showObstacles(listing: Listing, plan: MovePlan, ctx: ToolContext): void {
  const { errors, unchecked } = plan.rehearsal;
  showRemarks(listing, plan.blockers, plan, { ...ctx, isApplied: false });
  if (errors.length > 0) listing.note(`[It would add ${countOf(errors.length, "error")}]`);
  showErrors(listing, errors, MAX_ERRORS, ctx);
  listing.note(...describeUnchecked(unchecked, ctx.cwd));
  listing.note("Remove the cause and try again, or move it with bash and edit what refers to it.");
}
