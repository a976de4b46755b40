import { basename, dirname, join } from "node:path";
import type { FoundFile } from "../files/locate.ts";
import type { GrepInput } from "../tools/definitions.ts";
import { Collector, type FileMatches } from "./collector.ts";
import { runRipgrep, walkFlags } from "./ripgrep.ts";

interface TextSearch {
  /** In order of path, which is absolute. */
  files: FileMatches[];
  /** Files that could not be searched. */
  complaints: string[];
}

// ripgrep holds each file's output in memory, so it stops here, and such files are counted in a second run.
const MIN_MATCH_CAP = 5000;
const MAX_PATHS_PER_RUN = 200;

/** Counts every match, and keeps the places of the first `keep`. The lines themselves are read from the files later. */
export async function findText(
  input: GrepInput,
  target: FoundFile,
  keep: number,
  signal?: AbortSignal,
): Promise<TextSearch> {
  const isFolder = target.stats.isDirectory();
  const cwd = isFolder ? target.real : dirname(target.real);
  const scope = isFolder ? folderScope(input, target) : [...walkFlags(cwd), "--", `./${basename(target.real)}`];
  const pattern = [...patternFlags(input), "--with-filename", "--null", "--color=never"];
  const found = new Collector(keep);
  const run = (args: string[], take: (records: string) => void): Promise<string[]> =>
    runRipgrep(cwd, [...pattern, ...args], signal, take);

  const cap = Math.max(keep, MIN_MATCH_CAP);
  const complaints = input.multiline
    ? await run(["--json", ...scope], (records) => found.takeJson(records))
    : keep === 0
      ? await run(["--count", ...scope], (records) => found.takeCounts(records))
      : await run(["--no-heading", "--column", "--max-columns=1", `--max-count=${cap}`, ...scope], (records) =>
          found.takeLines(records),
        );
  const capped = input.multiline || keep === 0 ? [] : found.files().filter(({ count }) => count >= cap);
  for (let start = 0; start < capped.length; start += MAX_PATHS_PER_RUN) {
    const paths = capped.slice(start, start + MAX_PATHS_PER_RUN).map(({ path }) => path);
    await run(["--count", "--", ...paths], (records) => found.takeCounts(records));
  }
  return { files: found.files().map((file) => ({ ...file, path: join(cwd, file.path) })), complaints };
}

/** How many files a search of a folder looks at. */
export async function countFiles(input: GrepInput, folder: FoundFile, signal?: AbortSignal): Promise<number> {
  let count = 0;
  const take = (records: string): void => {
    count += records.split("\0").length - 1;
  };
  await runRipgrep(folder.real, ["--files", "--null", ...folderScope(input, folder)], signal, take, "\0");
  return count;
}

// ripgrep reads a glob from the folder that it searches, and callers also write it from the working directory.
function folderScope({ glob = "" }: GrepInput, { real, shown }: FoundFile): string[] {
  const negation = glob.startsWith("!") ? "!" : "";
  const typed = glob.slice(negation.length).replace(/^\.\//, "/");
  const prefix = [`${shown}/`, `/${shown}/`, `${real}/`].find((start) => typed.startsWith(start));
  const globs = glob ? [typed, ...(prefix ? [typed.slice(prefix.length - 1)] : [])] : [];
  return [...globs.map((one) => `--glob=${negation}${one}`), ...walkFlags(real), "--", "./"];
}

function patternFlags({ pattern, literal, ignoreCase, multiline }: GrepInput): string[] {
  const flags = ["--crlf", ...(ignoreCase ? ["--ignore-case"] : [])];
  if (!multiline) return [...flags, ...(literal ? ["--fixed-strings"] : []), `--regexp=${pattern}`];
  const expression = literal ? pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") : pattern;
  // A line break in the pattern stands for either kind of ending.
  const either = expression.replace(/\\.|\[(?:\\.|[^\]])*\]|\n/gs, (part) =>
    part === "\n" || part === "\\n" ? "(?:\\r?\\n)" : part,
  );
  return [...flags, "--multiline", "--multiline-dotall", `--regexp=${either}`];
}
