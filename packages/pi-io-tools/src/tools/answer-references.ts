import type { Reference, ReferencesAnswer, ReferencesRequest } from "pi-workbench-core/protocol";
import { assertName, type QueryContext } from "../bindings/query.ts";
import { findPath } from "../files/locate.ts";
import { hasBindings } from "../languages/index.ts";
import { referencesAt } from "../search/find-references.ts";

/** What `refs` finds, for another package. It shows the model nothing, so it issues no anchor. */
export async function answerReferences(
  { path, name, line }: ReferencesRequest,
  context: QueryContext,
): Promise<ReferencesAnswer> {
  assertName(name);
  const file = findPath(context.cwd, path);
  if (!hasBindings(file.real)) throw new Error(`no language server here reads ${file.shown}`);
  const { sections, gaps } = await referencesAt(file, { name, line }, context);
  const references = sections.flatMap(({ tier, sites }) =>
    sites.map(
      (site): Reference => ({
        path: site.file.real,
        line: site.line,
        role: site.role ?? "use",
        isProven: tier === "binding-proven",
      }),
    ),
  );
  return { references, gaps };
}
