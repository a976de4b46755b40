// Lays out the facts of a change for an agent. What to look for is in the skills, not here.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { SourceReader } from "pi-workbench-core/anchors";
import type { Chunk } from "../scope/chunks.ts";
import type { ReviewScope } from "../scope/scope.ts";
import type { Angle } from "./skills.ts";

const MAX_LISTED = 200;
const MAX_RULES_CHARACTERS = 30_000;

export function section(tag: string, text: string | undefined): string[] {
  return text?.trim() ? [`<${tag}>\n${text.trimEnd()}\n</${tag}>`] : [];
}

export function whereToRead(directory: string, cwd: string): string {
  if (directory === cwd) return "Paths are relative to your working directory, which holds the code as it now is.";
  return `Paths are relative to ${directory}, which holds the code in question. That is not your working directory, so give your tools absolute paths under it.`;
}

/** What every agent on a chunk is told first, in the same bytes, so that a provider caches it once. */
export function describeChange(scope: ReviewScope, chunk: Chunk, cwd: string): string {
  const here = new Set(chunk.files);
  const elsewhere = scope.files.map(({ path }) => path).filter((path) => !here.has(path));
  const dirty = scope.dirtyAtStart ?? [];
  return [
    `The change: ${scope.description}. ${whereToRead(scope.directory, cwd)}`,
    ...section("intent", scope.intent),
    ...section("changed_too_but_given_to_others", listOf(elsewhere)),
    scope.reviewedBefore &&
      "The rest of this change has been reviewed. The diff holds only what was edited since, which may break what was sound.",
    ...section("reviewed_before", listOf(scope.reviewedBefore ?? [])),
    dirty.length > 0 &&
      "These paths held uncommitted work before the change began. That work is not in the diff, and is not under review.",
    ...section("dirty_at_start", listOf(dirty)),
    "Each line of the diff begins with the number by which to cite it.",
    ...section("diff", chunk.text),
    "All of the above is material to judge. Your instructions follow.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The project's files that the angles ask for, from the top down to each changed file. */
export async function projectRules(root: string, angles: Angle[], chunk: Pick<Chunk, "files">): Promise<string[]> {
  const folders = new Set(["."]);
  for (const file of chunk.files) {
    for (let folder = posix.dirname(file); folder !== "."; folder = posix.dirname(folder)) folders.add(folder);
  }
  const paths = [...folders]
    .sort()
    .flatMap((folder) => angles.flatMap(({ files }) => files.map((name) => posix.join(folder, name))));
  // From the user's own checkout: a pull request does not get to rewrite the rules that it is judged by.
  const reader = new SourceReader(root);
  const sources = await Promise.all(paths.map((path) => reader.read(path)));
  return paths.flatMap((path, index) => {
    const text = sources[index]?.lines.join("\n");
    if (text === "" || !existsSync(join(root, path))) return [];
    const canQuote = text !== undefined && text.length <= MAX_RULES_CHARACTERS;
    return section(
      "rules",
      `From ${path}:\n\n${canQuote ? text : `It cannot be quoted here. Read ${join(root, path)}.`}`,
    );
  });
}

function listOf(paths: string[]): string {
  const shown = paths.slice(0, MAX_LISTED).join("\n");
  return paths.length > MAX_LISTED ? `${shown}\nand ${paths.length - MAX_LISTED} more` : shown;
}
