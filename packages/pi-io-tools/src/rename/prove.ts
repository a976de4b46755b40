import { displayPath } from "pi-workbench-core/host";
import type { Call } from "../call.ts";
import { accountFor } from "../semantics/account.ts";
import { type Caveat, caveatsFor } from "../semantics/closure.ts";
import { describeAuthority, findSourceFile, openProject, tokenAt, withQuery } from "../semantics/query.ts";
import type { Token } from "../semantics/sources.ts";
import { wordOffsets } from "../semantics/tokens/scan.ts";
import { isText } from "../semantics/tokens/token.ts";
import type { RenameInput } from "../tools/definitions.ts";
import { accountBlockers, type Blocker, clashes } from "./blockers.ts";
import { declarationsBuiltFrom } from "./built-declarations.ts";
import { nameProblem } from "./names.ts";
import { type FileChange, planRename } from "./plan.ts";
import { rehearse } from "./rehearse.ts";
import { starClashes } from "./star-exports.ts";

export interface Proof {
  authority: string;
  changes: FileChange[];
  /** The rename may be applied only if there are none. */
  blockers: Blocker[];
  /** Why some use of the old name may be unaccounted for. */
  gaps: string[];
  caveats: Caveat[];
  otherBindings: number;
  /** Strings and comments that keep the old name. */
  mentions: Token[];
  checkedFiles: number;
  /** Built declaration files that keep the old name until the next build. */
  stale: string[];
}

/** Works out a rename against the files as they are now, and everything that speaks against it. Writes nothing. */
export async function proveRename(input: RenameInput, call: Call): Promise<Proof> {
  const { name, newName } = input;
  const { file, provider } = findSourceFile(call.cwd, input.path);
  const problem = nameProblem(provider, name, newName);
  if (problem) throw new Error(`Rename blocked: ${problem}. Choose another newName.`);
  const project = await openProject(call, input, file);
  return withQuery(call, project, provider, name, async (query) => {
    const seed = await tokenAt(query, file, { line: input.line, column: input.column || undefined });
    const account = await accountFor(query.resolver, seed, project.root, true);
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
    const gaps = accountBlockers(query, project, account, tokens, call.cwd);
    const caveats = caveatsFor(query, project, relation);
    const existing = await query.workspace.sources.survey(project.files, provider, newName, call.cwd, call.signal);
    const hidden = await starClashes(query.resolver, relation.members, existing, newName);
    const known = [...clashes(relation.members, existing, newName), ...hidden, ...gaps];
    const built =
      provider.family === "script" && changes.length > 1
        ? await declarationsBuiltFrom(
            project.root,
            changes.map(({ source }) => source.real),
            call.signal,
          )
        : [];
    const stale = built.filter((path) => wordOffsets(query.resolver.textOf(path), name).length > 0);
    const { blockers, checked } =
      known.length > 0
        ? { blockers: known, checked: 0 }
        : await rehearse({ query, seed, relation, changes, newName, existing, stale }, call);
    return {
      authority: describeAuthority(
        query,
        changes.map(({ source }) => source.real),
      ),
      changes,
      blockers,
      gaps: [...gaps, ...caveats].map(({ reason }) => reason),
      caveats,
      otherBindings: account.others.length,
      mentions: texts.filter((token) => !tokens.has(token)),
      checkedFiles: checked,
      stale: stale.map((path) => displayPath(call.cwd, path)),
    };
  });
}
