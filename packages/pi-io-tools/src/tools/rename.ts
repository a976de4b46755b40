import { countOf } from "pi-workbench-core/host/text";
import { describeClosure } from "../bindings/closure.ts";
import { assertName } from "../bindings/query.ts";
import { listPlaces } from "../bindings/sites.ts";
import type { FileChange } from "../changes/change-set.ts";
import { commitRefactoring } from "../changes/commit.ts";
import { diffsOf } from "../changes/describe.ts";
import { OutdatedPlan } from "../changes/write-all.ts";
import { Listing, type ToolOutput } from "../output/listing.ts";
import { type Proof, proveRename } from "../refactor/rename/prove.ts";
import { describeByHand, describeLeft } from "../refactor/rename/remarks.ts";
import { showBlockers, showChanges } from "../refactor/rename/report.ts";
import { Snapshot } from "../text/snapshot.ts";
import type { ToolContext } from "./context.ts";
import type { RenameInput } from "./definitions.ts";

export async function rename(input: RenameInput, ctx: ToolContext): Promise<ToolOutput> {
  assertName(input.name);
  const proof = await proveRename(input, ctx);
  const { changes, blockers } = proof;
  const budget = ctx.settings.renamePlanBudget;
  const listing = new Listing(ctx.settings.read.maxLineChars, {
    maxLines: budget.maxVisibleLines,
    maxBytes: budget.maxBytes,
  });
  const title = `${input.name} -> ${input.newName}`;
  const occurrences = changes.reduce((sum, { renamed }) => sum + renamed.size, 0);
  const size = `${countOf(occurrences, "occurrence")} in ${countOf(changes.length, "file")}`;
  const data = {
    occurrences,
    files: changes.map(({ source, movedTo }) => (input.apply ? (movedTo ?? source) : source).shown),
    blockers: blockers.map(({ reason }) => reason),
  };
  // The blockers and warnings below give the reasons.
  const evidence = `${proof.authority} ${closureOf(proof)}`;

  if (blockers.length > 0) {
    listing.note(`Rename blocked: ${title} (${size}). Nothing was written.`, evidence);
    showBlockers(listing, blockers, ctx.ledger, budget);
    // A dry run that finds a blocker has done its job; an apply has failed.
    if (input.apply) throw new Error(listing.toString());
    return listing.output({ ...data, status: "blocked" });
  }
  const files = changes.map(({ source, after, hunks }) => ({
    kind: "modify" as const,
    file: { real: source.real, shown: source.shown },
    before: source.snapshot,
    after: Snapshot.of(after),
    hunks,
  }));
  const moves = changes.flatMap(({ source: { real, shown }, after, movedTo }) =>
    movedTo ? { kind: "move" as const, file: { real, shown }, before: Snapshot.of(after), to: movedTo } : [],
  );
  if (input.apply) await apply(title, [...files, ...moves], ctx);
  listing.note(
    input.apply
      ? `Renamed ${title}: ${size}`
      : `Dry run: ${title} would change ${size}. Repeat with apply: true to write it.`,
  );
  const unchecked = proof.uncheckedFiles > 0 ? ` ${proof.uncheckedFiles} more were not checked; run the compiler.` : "";
  listing.note(
    `${evidence} No new type error in ${countOf(proof.checkedFiles, "file")}.${unchecked}`,
    ...changes.flatMap(({ source, movedTo }) =>
      movedTo ? `Its file goes with it: ${source.shown} -> ${movedTo.shown}` : [],
    ),
    ...describeByHand(proof.choice),
    ...describeLeft(proof),
    ...proof.notes,
  );
  showChanges(
    listing,
    changes,
    input.apply ?? false,
    input.detail ?? (input.apply ? "full" : "sample"),
    ctx.ledger,
    budget,
  );
  const warnings = proof.caveats.map(
    ({ reason, sites }) => `Warning: ${reason}${sites.length > 0 ? `. Check ${listPlaces(sites, 10)} by hand` : ""}.`,
  );
  listing.note(...warnings);
  const diffs = diffsOf(files);
  if (!input.apply) return { ...listing.output({ ...data, status: "ready" }), details: { diffs } };
  return { ...listing.output({ ...data, status: "applied" }), details: { diffs, modifiedFiles: data.files } };
}

function closureOf({ gaps, choice }: Proof): string {
  if (gaps.length > 0) return "Closure: degraded.";
  return describeByHand(choice).length > 0 ? "Closure: settled by hand." : describeClosure(gaps);
}

async function apply(title: string, files: FileChange[], ctx: ToolContext): Promise<void> {
  try {
    await commitRefactoring({ title: `rename ${title}`, files }, ctx, "renamed");
  } catch (error) {
    if (!(error instanceof OutdatedPlan)) throw error;
    const reason = `${error.file.shown} changed while the rename was being proven; try again.`;
    throw new Error(`${reason} Nothing was renamed: every file is as it was.`, { cause: error });
  }
}
