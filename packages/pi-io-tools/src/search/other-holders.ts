import type { Caveat } from "../bindings/closure.ts";
import type { Project } from "../bindings/project.ts";
import type { QueryContext } from "../bindings/query.ts";
import { hasBindings } from "../languages/index.ts";
import { isTemplate } from "./file-kinds.ts";
import { describeUnanalysed, findUnanalysed } from "./unanalysed.ts";

/**
 * Where a binding's name stands in files that no server reads, apart from those in `told`.
 * Another language cannot refer to the binding, but a template can.
 */
export async function otherHolders(
  { root, chosen }: Project,
  { name, ignored }: { name: string; ignored?: boolean | undefined },
  told: ReadonlySet<string>,
  context: QueryContext,
): Promise<{ notes: string[]; caveats: Caveat[] }> {
  const accepts = (path: string): boolean => chosen.has(path) && !hasBindings(path) && !told.has(path);
  const { found } = await findUnanalysed([name], root, { accepts, ignored }, 0, context);
  if (!found) return { notes: [], caveats: [] };
  const templates = found.files.map(({ shown }) => shown).filter(isTemplate);
  const more = templates.length > 3 ? ` and ${templates.length - 3} more` : "";
  const reason = `a template holds the name and was not analysed: ${templates.slice(0, 3).join(", ")}${more}`;
  return {
    notes: [`The name also stands in files of other types: ${describeUnanalysed(found)}.`],
    caveats: templates.length > 0 ? [{ reason, sites: [] }] : [],
  };
}
