import type { Caveat } from "../bindings/closure.ts";
import type { Project } from "../bindings/project.ts";
import type { QueryContext } from "../bindings/query.ts";
import { hasBindings } from "../languages/index.ts";
import { isTemplate } from "./file-kinds.ts";
import { describeUnanalysed, findUnanalysed, type Holder } from "./unanalysed.ts";

/** The files that no server reads and that hold a name, apart from those in `told`. */
export async function otherHolders(
  { root, chosen }: Project,
  { name, ignored }: { name: string; ignored?: boolean | undefined },
  told: ReadonlySet<string>,
  context: QueryContext,
): Promise<Holder[]> {
  const accepts = (path: string): boolean => chosen.has(path) && !hasBindings(path) && !told.has(path);
  const { found } = await findUnanalysed([name], root, { accepts, ignored }, 0, context);
  return found?.files ?? [];
}

/** Another language cannot refer to a binding, but a template can. */
export function describeHolders(files: Holder[]): { notes: string[]; caveats: Caveat[] } {
  if (files.length === 0) return { notes: [], caveats: [] };
  const templates = files.map(({ shown }) => shown).filter(isTemplate);
  const more = templates.length > 3 ? ` and ${templates.length - 3} more` : "";
  const reason = `a template holds the name and was not analysed: ${templates.slice(0, 3).join(", ")}${more}`;
  return {
    notes: [`The name also stands in files of other types: ${describeUnanalysed({ files })}.`],
    caveats: templates.length > 0 ? [{ reason, sites: [] }] : [],
  };
}
