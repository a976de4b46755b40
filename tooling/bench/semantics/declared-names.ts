import { analyse, requireParsed } from "../../../packages/pi-io-tools/src/languages/analyse.ts";
import { TextDocument } from "../../../packages/pi-io-tools/src/text/document.ts";
import { type Project, textOf } from "../projects/project.ts";
import type { Candidate } from "./random-renames.ts";

/** The top-level names and members in the map of `path`, but for those that the language fixes. */
export async function declaredNames(project: Project, path: string): Promise<Candidate[]> {
  const document = new TextDocument(textOf(project, path));
  const outline = requireParsed(await analyse(path, document), path).outline();
  return outline.flatMap((entry) => {
    const name = entry.path.at(-1) ?? "";
    if (!/^\w+$/.test(name) || /^(?:constructor|default|exports|__\w+__)$/.test(name)) return [];
    const columns = document.slice(entry).map((text) => (/^\s*[@*/]/.test(text) ? -1 : text.search(`\\b${name}\\b`)));
    const index = columns.findIndex((column) => column >= 0);
    return index < 0 ? [] : [{ path, name, line: entry.first + index, column: (columns[index] ?? 0) + 1 }];
  });
}
