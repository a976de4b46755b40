import { displayPath } from "pi-workbench-core/host";
import { accountFor } from "../../bindings/account.ts";
import type { RenameRules } from "../../bindings/bindings.ts";
import { type Caveat, caveatsFor } from "../../bindings/closure.ts";
import {
  type Cursor,
  describeAuthority,
  type QueryContext,
  surveyFor,
  tokenAt,
  withQuery,
} from "../../bindings/query.ts";
import { wordOffsets } from "../../bindings/scan.ts";
import { siteOf } from "../../bindings/sites.ts";
import type { Token } from "../../bindings/sources.ts";
import { isText } from "../../bindings/token.ts";
import type { FileSetOptions } from "../../files/file-set.ts";
import { findFile } from "../../files/locate.ts";
import { openProjectOf } from "../../languages/project.ts";
import { otherHolders } from "../../search/other-holders.ts";
import { accountBlockers, type Blocker, blocker, clashes } from "./blockers.ts";
import { type FileChange, planRename } from "./plan.ts";
import { rehearse } from "./rehearse.ts";

interface RenameRequest extends FileSetOptions, Cursor {
  path: string;
  name: string;
  newName: string;
  strings?: boolean | undefined;
  comments?: boolean | undefined;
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
  /** Strings and comments that keep the old name. */
  mentions: Token[];
  checkedFiles: number;
  uncheckedFiles: number;
  /** Built declaration files that keep the old name until the next build. */
  stale: string[];
}

/** Works out a rename against the files as they are now, and everything that speaks against it. Writes nothing. */
export async function proveRename(input: RenameRequest, context: QueryContext): Promise<Proof> {
  const { name, newName } = input;
  const file = findFile(context.cwd, input.path);
  const { project, bindings } = await openProjectOf(file, context, input);
  const { renaming } = bindings;
  const problem = nameProblem(renaming, name, newName);
  if (problem) throw new Error(`Rename blocked: ${problem}. Choose another newName.`);
  return withQuery(context, project, bindings, name, async (query) => {
    const seed = await tokenAt(query, file, input);
    const account = await accountFor(query.resolver, seed, project, true);
    const { relation } = account;
    // What a local name's strings and comments refer to can only be in its own file.
    const isInScope = ({ source }: Token): boolean =>
      relation.isLocal ? source === seed.source : project.chosen.has(source.real);
    const texts = query.resolver.tokens.filter(
      (token) => isText(token) && !relation.members.has(token) && isInScope(token),
    );
    const tokens = new Set([
      ...relation.members,
      ...texts.filter(({ role }) => (role === "string" ? input.strings : input.comments)),
    ]);
    const changes = planRename(tokens, name, newName);
    const gaps = accountBlockers(query, project, account, tokens, context.cwd);
    const opaque = new Set(query.opaque.map(({ real }) => real));
    const others = relation.isLocal ? undefined : await otherHolders(project, input, opaque, context);
    const caveats = [...caveatsFor(query, project, relation), ...(others?.caveats ?? [])];
    const existing = await surveyFor(context, project, bindings, newName);
    const taken = existing.sources.flatMap(({ tokens }) => tokens);
    const hidden = await renaming.hiddenClashes?.(query.resolver, relation.members, taken, newName);
    const known = [
      ...clashes(relation.members, taken, newName),
      ...blocker(`Collision: ${hidden?.reason}`, hidden?.tokens.map((token) => siteOf(token)) ?? []),
      ...gaps,
    ];
    const paths = changes.map(({ source }) => source.real);
    const built = paths.length > 1 ? await renaming.builtFrom?.(project.root, paths, context.signal) : [];
    const stale = (built ?? []).filter((path) => wordOffsets(query.resolver.textOf(path), name).length > 0);
    const { blockers, checked, unchecked } =
      known.length > 0
        ? { blockers: known, checked: 0, unchecked: 0 }
        : await rehearse({ query, seed, relation, changes, newName, existing, stale }, context);
    return {
      authority: describeAuthority(query, paths),
      changes,
      blockers,
      gaps: [...gaps, ...caveats].map(({ reason }) => reason),
      caveats,
      notes: others?.notes ?? [],
      otherBindings: account.others.length,
      mentions: texts.filter((token) => !tokens.has(token)),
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
  return rules.nameProblem(name, newName);
}
