import { countOf } from "pi-workbench-core/host/text";
import { commitRefactoring } from "../changes/commit.ts";
import { diffsOf } from "../changes/describe.ts";
import { checkChange } from "../diagnostics/check.ts";
import { Findings, type FoundError } from "../diagnostics/findings.ts";
import { describeUnchecked, errorsAsData, showErrors } from "../diagnostics/report.ts";
import { checkSyntax } from "../diagnostics/syntax-errors.ts";
import { languageOf } from "../languages/index.ts";
import { someOf } from "../output/format.ts";
import { Listing, type ToolOutput } from "../output/listing.ts";
import { type Modification, showModifications } from "../refactor/modification.ts";
import { planRewrite, type RewritePlan } from "../refactor/rewrite/plan.ts";
import type { ToolContext } from "./context.ts";
import type { RewriteInput } from "./definitions.ts";

const MAX_ERRORS = 20;
const MAX_NAMED = 10;
const SAMPLE = { files: 20, hunksPerFile: 5 };

export async function rewrite(input: RewriteInput, ctx: ToolContext): Promise<ToolOutput> {
  const { pattern, replacement, apply = false } = input;
  if ((input.literal ? pattern : pattern.trim()) === "") throw new Error("pattern is empty.");
  if (!replacement.isWellFormed())
    throw new Error("replacement holds half of a surrogate pair, which UTF-8 cannot store.");
  const plan = await planRewrite(input, ctx);
  const { edits, count } = plan;
  const { maxVisibleLines: maxLines, maxBytes } = ctx.settings.renamePlanBudget;
  const listing = new Listing(ctx.settings.read.maxLineChars, { maxLines, maxBytes });
  const files = edits.map(({ file }) => file.shown);
  const size = `${countOf(count, "match", "matches")} in ${countOf(edits.length, "file")}`;
  const data = { matches: count, files };
  if (edits.length === 0) {
    const advice = input.literal ? "" : " search with the same pattern shows near misses.";
    listing.note(
      `Nothing to rewrite: no match would change in ${countOf(plan.searched, "file")}.${advice}`,
      ...gapsOf(plan),
    );
    return listing.output({ ...data, status: "unchanged" });
  }

  const findings = new Findings();
  const broken = await newSyntaxErrors(edits, findings);
  if (broken.length > 0) {
    listing.note(`Rewrite blocked: ${size} would add ${countOf(broken.length, "syntax error")}. Nothing was written.`);
    showErrors(listing, broken, MAX_ERRORS, ctx);
    listing.note("Mend the replacement, or narrow the pattern or the path.");
    if (apply) throw new Error(listing.toString());
    return listing.output({ ...data, status: "blocked", errors: errorsAsData(broken, ctx.cwd) });
  }
  await checkAndWrite(edits, apply, findings, ctx);

  listing.note(apply ? `Rewrote ${size}` : `Dry run: it would rewrite ${size}. Repeat with apply: true to write it.`);
  showModifications(listing, edits, { isApplied: apply, ledger: ctx.ledger, sample: SAMPLE });
  showFindings(listing, findings, apply, ctx);
  listing.note(...gapsOf(plan));
  const diffs = diffsOf(edits);
  const output = listing.output({
    ...data,
    status: apply ? "applied" : "ready",
    errors: errorsAsData(findings.errors, ctx.cwd),
  });
  return { ...output, details: apply ? { diffs, modifiedFiles: files } : { diffs } };
}

async function checkAndWrite(
  edits: Modification[],
  apply: boolean,
  findings: Findings,
  ctx: ToolContext,
): Promise<void> {
  const code = edits.filter(({ file }) => languageOf(file.real));
  const textsOf = (side: "before" | "after"): Map<string, string> =>
    new Map(code.map((edit) => [edit.file.real, edit[side].document.text]));
  const isCheckedLater = apply && ctx.isCheckedWithOthers?.();
  if (!isCheckedLater) await checkChange({ before: textsOf("before"), after: textsOf("after") }, findings, ctx);
  if (apply) await commitRefactoring({ title: "rewrite", files: edits }, ctx, "rewritten");
  if (isCheckedLater) for (const { file, before } of code) ctx.noteWrite?.(file.real, before.bytes);
}

async function newSyntaxErrors(edits: readonly Modification[], findings: Findings): Promise<FoundError[]> {
  const errors: FoundError[] = [];
  for (const { file, before, after, hunks } of edits) {
    const { document } = after;
    const check = await checkSyntax(file.shown, { before: before.document, after: document, hunks, parsed: undefined });
    if (check.status === "unchecked") findings.skip([file.real], `it ${check.reason}`);
    for (const { line, message } of check.status === "checked" ? check.added : [])
      errors.push({ path: file.real, line: line - 1, code: "syntax", message, source: document.line(line) });
  }
  return errors;
}

function showFindings(listing: Listing, findings: Findings, isApplied: boolean, ctx: ToolContext): void {
  const { errors, checked, checkers, unchecked } = findings;
  const by = `by ${[...checkers].join(" and ")}`;
  if (errors.length > 0)
    listing.note(`[It ${isApplied ? "has added" : "would add"} ${countOf(errors.length, "error")}, ${by}]`);
  else if (checked.size > 0) listing.note(`No new error in ${countOf(checked.size, "file")}, ${by}.`);
  showErrors(listing, errors, MAX_ERRORS, ctx);
  listing.note(...describeUnchecked(unchecked, ctx.cwd));
}

function gapsOf({ left, skipped }: RewritePlan): string[] {
  const notes = [...left].map(
    ([reason, places]) => `[Left as they are, since ${reason}: ${someOf(places, MAX_NAMED)}]`,
  );
  return skipped.length > 0 ? [...notes, `[Skipped: ${someOf(skipped, MAX_NAMED)}]`] : notes;
}
