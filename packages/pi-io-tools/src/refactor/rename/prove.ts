import { existsSync } from "node:fs";
import { displayPath } from "pi-workbench-core/host";
import { accountFor } from "../../bindings/account.ts";
import type { RenameRules } from "../../bindings/bindings.ts";
import { type Caveat, caveatsFor } from "../../bindings/closure.ts";
import { type Cursor, tokenAt } from "../../bindings/cursor.ts";
import { describeAuthority, type QueryContext, surveyFor, withQuery } from "../../bindings/query.ts";
import { describeInferred, serverGaps } from "../../bindings/references.ts";
import { wordOffsets } from "../../bindings/scan.ts";
import { siteOf } from "../../bindings/sites.ts";
import type { FileSetOptions } from "../../files/file-set.ts";
import { findFile, nameFile } from "../../files/locate.ts";
import { openProjectOf } from "../../languages/project.ts";
import { ServerMissing } from "../../lsp/workspace.ts";
import { describeHolders, otherHolders } from "../../search/other-holders.ts";
import { accountBlockers, type Blocker, blocker, clashes } from "./blockers.ts";
import { type Choice, chooseTokens, type Options } from "./choose.ts";
import { isDoc, mentionsInDocs } from "./docs.ts";
import { type FileChange, planRename } from "./plan.ts";
import { rehearse } from "./rehearse.ts";

interface RenameRequest extends FileSetOptions, Cursor, Options {
  path: string;
  name: string;
  newName: string;
}

export interface Proof {
  authority: string;
  changes: FileChange[];
  /** The rename may be applied only if there are none. */
  blockers: Blocker[];
  /** Why some use of the old name may be unaccounted for. */
  gaps: string[];
  caveats: Caveat[];
  notes: string[];
  otherBindings: number;
  choice: Choice;
  checkedFiles: number;
  uncheckedFiles: number;
  /** Built declaration files that keep the old name until the next build. */
  stale: string[];
}

/** Works out a rename against the files as they are now, and everything that speaks against it. Writes nothing. */
export function proveRename(input: RenameRequest, context: QueryContext): Promise<Proof> {
  return prove(input, context).catch((error) => {
    if (!(error instanceof ServerMissing)) throw error;
    const reason = `Rename blocked: nothing can be proven without a language server. ${error.message}`;
    throw new Error(`${reason} Nothing was written. refs lists the name's lines, and rewrite changes them unproven.`);
  });
}

async function prove(input: RenameRequest, context: QueryContext): Promise<Proof> {
  const { name, newName } = input;
  const file = findFile(context.cwd, input.path);
  const { project, bindings } = await openProjectOf(file, context, input);
  const { renaming } = bindings;
  const problem = nameProblem(renaming, name, newName);
  if (problem) throw new Error(`Rename blocked: ${problem}. Choose another newName.`);
  return withQuery(context, project, bindings, name, async (query) => {
    const { token: seed, notes } = await tokenAt(query.resolver, file, input);
    const account = await accountFor(query.resolver, seed, project, true);
    const { relation } = account;
    const opaque = new Set(query.opaque.map(({ real }) => real));
    const holders = relation.isLocal ? [] : await otherHolders(project, input, opaque, context);
    const docs = holders.filter(({ real }) => isDoc(real));
    const others = describeHolders(holders.filter((holder) => !docs.includes(holder)));
    const choice = chooseTokens(
      { query, project, account, seed, inDocs: mentionsInDocs(docs, name) },
      input,
      context.cwd,
    );
    const changes = planRename(choice.renamed, name, newName).map((change) => {
      const path = renaming.fileRenamed?.(relation.members, change.source.real, newName);
      return { ...change, movedTo: path ? nameFile(context.cwd, path) : undefined };
    });
    const inCode = changes.filter(({ source }) => query.sources.includes(source));
    const gaps = [
      ...serverGaps(query).map((reason): Blocker => ({ reason, sites: [] })),
      ...accountBlockers(project, relation, choice, context.cwd),
    ];
    const caveats = [...caveatsFor(query, project, relation), ...others.caveats];
    const existing = await surveyFor(context, project, bindings, newName);
    const taken = existing.sources.flatMap(({ tokens }) => tokens);
    const hidden = await renaming.hiddenClashes?.(query.resolver, relation.members, taken, newName);
    const objection = renaming.objections?.(relation.members, newName);
    const known = [
      ...blocker(objection?.reason ?? "", objection?.tokens.map((token) => siteOf(token)) ?? []),
      ...changes.flatMap(({ movedTo }) =>
        movedTo && existsSync(movedTo.real) ? { reason: `Collision: ${movedTo.shown} exists already`, sites: [] } : [],
      ),
      ...clashes(relation.members, taken, newName),
      ...blocker(`Collision: ${hidden?.reason}`, hidden?.tokens.map((token) => siteOf(token)) ?? []),
      ...gaps,
    ];
    const paths = inCode.map(({ source }) => source.real);
    const built = paths.length > 1 ? await renaming.builtFrom?.(project.root, paths, context.signal) : [];
    const stale = (built ?? []).filter((path) => wordOffsets(query.resolver.textOf(path), name).length > 0);
    const { blockers, checked, unchecked } =
      known.length > 0
        ? { blockers: known, checked: 0, unchecked: 0 }
        : await rehearse({ query, seed, relation, changes: inCode, newName, existing, stale }, context);
    return {
      authority: describeAuthority(query, paths),
      changes,
      blockers,
      gaps: [...gaps, ...caveats].map(({ reason }) => reason),
      caveats,
      notes: [...notes, ...describeInferred(relation), ...others.notes],
      otherBindings: account.others.length,
      choice,
      checkedFiles: checked,
      uncheckedFiles: unchecked,
      stale: stale.map((path) => displayPath(context.cwd, path)),
    };
  });
}

/** Why a binding cannot take `newName`, wherever it is. */
function nameProblem(rules: RenameRules, name: string, newName: string): string | undefined {
  if (newName === name) return "the new name is the old one";
  if (!rules.identifier.test(newName)) return `${JSON.stringify(newName)} is not a valid identifier`;
  if (rules.reserved.includes(newName)) return `${newName} is a keyword or reserved word`;
  return rules.nameProblem?.(name, newName);
}
