import { setTimeout as sleep } from "node:timers/promises";
import { countOf, messageOf } from "pi-workbench-core/host/text";
import type { OpenFile } from "../anchors/ledger.ts";
import type { TokenRules } from "../bindings/bindings.ts";
import type { QueryContext } from "../bindings/query.ts";
import type { FoundFile } from "../files/locate.ts";
import { languageOf } from "../languages/index.ts";
import { openProjectOf } from "../languages/project.ts";
import { type Place, serverText } from "../lsp/client.ts";
import type { Listing } from "../output/listing.ts";
import type { ShownLines } from "../output/shown-in-message.ts";
import type { FileToolsSettings } from "../settings/schema.ts";
import { describeSymbol, type Outline, type OutlineEntry, qualifiedName } from "../syntax/outline.ts";
import { anyKind, parseTree, syntaxErrors } from "../syntax/tree.ts";
import { formatRange, TextDocument } from "../text/document.ts";
import type { Snapshot } from "../text/snapshot.ts";

/** The declarations in the same file that a symbol is proven to use, in order of first use. */
export interface Bundle {
  dependencies: OutlineEntry[];
  /** Why there may be others. */
  doubts: string[];
}

// A read should not wait long for a large project to load.
const DEADLINE_MS = 30_000;

export async function findBundle(
  file: FoundFile,
  snapshot: Snapshot,
  outline: Outline,
  symbol: OutlineEntry,
  context: QueryContext,
): Promise<Bundle> {
  const bindings = await languageOf(file.real)?.bindings?.();
  const rules = bindings?.tokenRules(file.real);
  if (!bindings || !rules) return { dependencies: [], doubts: ["no language server here reads this file"] };
  const apart = outline.filter(
    ({ first, last, isSecondary }) => !isSecondary && (last < symbol.first || first > symbol.last),
  );
  const nameOf = ({ path }: OutlineEntry): string => path.at(-1) ?? "";
  const view = new TextDocument(serverText(snapshot.document.text));
  const { uses, hasErrors } = await usesIn(rules, file, view, symbol, new Set(apart.map(nameOf)));
  const doubts = new Set(hasErrors ? ["the symbol has syntax errors"] : []);
  const dependencies = new Set<OutlineEntry>();
  // No server is started for a symbol that names nothing else in its file.
  if (uses.length === 0) return { dependencies: [], doubts: [...doubts] };

  const { signal } = context;
  const resolveUses = async (): Promise<void> => {
    const { project } = await openProjectOf(file, context, {});
    const workspace = (await context.servers()).workspace(bindings.server, project.root);
    await workspace.run(project.files, context, async (client) => {
      client.show(file.real, view.text);
      for (const problem of client.problemsWith([file.real])) doubts.add(problem.replace(/\.$/, ""));
      for (const { name, place } of uses) {
        const definitions = await client.definitions(place, signal);
        if (definitions.length === 0) doubts.add(`${name} at line ${place.line + 1} is unresolved`);
        for (const { line } of definitions.filter(({ path }) => path === file.real)) {
          const entry = apart.findLast(
            (candidate) => nameOf(candidate) === name && candidate.first <= line + 1 && line < candidate.last,
          );
          if (entry) dependencies.add(entry);
        }
      }
    });
  };
  // A server that is still starting is left to it, for the next call.
  const tooLate = sleep(DEADLINE_MS, undefined, { ref: false }).then(() =>
    doubts.add("the language server took too long"),
  );
  const resolved = resolveUses().catch((error) => doubts.add(messageOf(error).replace(/\.$/, "")));
  await Promise.race([resolved, tooLate]);
  signal?.throwIfAborted();
  return { dependencies: [...dependencies], doubts: [...doubts] };
}

/** Appends whole dependencies while they fit, and returns the bundle's label. */
export function showBundle(
  listing: Listing,
  file: OpenFile,
  { dependencies, doubts }: Bundle,
  budget: FileToolsSettings["localBundleBudget"],
  elsewhere: ShownLines | undefined,
): string {
  listing.allow({ maxLines: budget.maxSourceLines, maxBytes: budget.maxBytes });
  const shown: OutlineEntry[] = [];
  const omitted: OutlineEntry[] = [];
  const repeated: OutlineEntry[] = [];
  for (const entry of dependencies) {
    if (shown.some(({ first, last }) => first <= entry.first && entry.last <= last)) continue;
    const rows = listing.rows(file, entry);
    if (elsewhere?.hasAll(rows)) {
      repeated.push(entry);
      continue;
    }
    const fits = shown.length < budget.maxSymbols && listing.fits(rows);
    (fits ? shown : omitted).push(entry);
    if (!fits) continue;
    listing.note(`-- uses ${describeSymbol(entry)}`);
    listing.add(rows);
    elsewhere?.add(rows);
  }
  const label = omitted.length > 0 ? "incomplete" : doubts.length > 0 ? "degraded" : "complete";
  const parts = [countOf(shown.length + repeated.length, "dependency", "dependencies")];
  if (repeated.length > 0) parts.push(`shown by another call of this message: ${namesOf(repeated)}`);
  if (omitted.length > 0) parts.push(`${omitted.length} over budget, to read by symbol: ${namesOf(omitted)}`);
  parts.push(...doubts.slice(0, 5));
  listing.note(`[Local Symbol Bundle ${label}: ${parts.join("; ")}]`);
  return label;
}

function namesOf(entries: Outline): string {
  const names = entries.slice(0, 20).map((entry) => `${qualifiedName(entry)} ${formatRange(entry)}`);
  return names.join(", ");
}

async function usesIn(
  { grammar, nameKinds }: TokenRules,
  file: FoundFile,
  view: TextDocument,
  { first, last }: OutlineEntry,
  names: Set<string>,
): Promise<{ uses: { name: string; place: Place }[]; hasErrors: boolean }> {
  const root = await parseTree(grammar, view.text);
  const uses = root.findAll({ rule: anyKind(nameKinds) }).flatMap((node) => {
    const name = node.text();
    if (!names.has(name)) return [];
    const { index } = node.range().start;
    const line = view.lineAt(index);
    return line < first || line > last
      ? []
      : { name, place: { path: file.real, line: line - 1, character: index - view.start(line) } };
  });
  return { uses, hasErrors: syntaxErrors(root).some(({ line }) => first <= line && line <= last) };
}
