import { type CompareOptions, changedFiles, diffCommand, seeing, type TreeChange, type TreeSource } from "./compare.ts";
import { gitBytes, gitOutput } from "./run.ts";
import { SUBMODULE_MODE } from "./working-files.ts";

export interface FileDiff extends TreeChange {
  binary: boolean;
  /** Unified hunks, from the first `@@` on. Empty when no line changed. */
  hunks: string;
  /** Set on text that `git diff` would not show, as `.gitattributes` marks it `-diff` or `binary`. */
  hiddenByAttributes?: true;
}

/** What a patch says of one file. */
type Section = Pick<FileDiff, "binary" | "hunks">;

// A marked file beyond this is data, and stays binary.
const MAX_HIDDEN_TEXT_BYTES = 2 * 1024 * 1024;
// Bounds the command line, and the memory that real binary files take before they show what they are.
const HIDDEN_FILES_AT_ONCE = 40;

/** `changedFiles` with each file's hunks. A line that differs only in its ending counts as unchanged. */
export async function diffTrees(
  from: TreeSource,
  to: TreeSource,
  options: CompareOptions & { context?: number } = {},
): Promise<FileDiff[]> {
  const flags = ["--patch", "--full-index", "--ignore-cr-at-eol", `--unified=${options.context ?? 3}`];
  const patch = async (moreFlags: string[], paths = options.paths): Promise<Map<string, Section>> =>
    parsePatch(await gitOutput(to.root, ...diffCommand(from, to, [...flags, ...moreFlags], { ...options, paths })));

  const [changes, sections] = await Promise.all([changedFiles(from, to, options), patch([])]);
  const diffs: FileDiff[] = changes.map((change) => ({ ...change, ...sectionOf(change, sections) }));

  // A change must not escape review by marking its own files.
  const hidden = await markedAsBinary(diffs, from, to, options.signal);
  while (hidden.length > 0) {
    const batch = hidden.splice(0, HIDDEN_FILES_AT_ONCE);
    const paths = batch.flatMap(({ path, renamedFrom }) => [path, renamedFrom ?? path]);
    const asText = await patch(["--text"], paths);
    for (const diff of batch) {
      const { hunks } = sectionOf(diff, asText);
      if (hunks && !hunks.includes("\0")) Object.assign(diff, { binary: false, hunks, hiddenByAttributes: true });
    }
  }
  return diffs;
}

/** A patch that `git apply` takes, binary files included. */
export function patchBetween(from: TreeSource, to: TreeSource, options?: CompareOptions): Promise<Buffer> {
  return gitBytes(to.root, ...diffCommand(from, to, ["--patch", "--binary"], options));
}

// Headers quote paths in several ways, so a file's section is found by its two object ids instead.
function sectionKey(before = "", after = ""): string {
  return [before, after].map((id) => id.replace(/^0+$/, "")).join();
}

function parsePatch(patch: string): Map<string, Section> {
  const sections = new Map<string, Section>();
  for (const text of patch.split(/(?<=\n)(?=diff --git )/)) {
    const [, before, after] = /\nindex (\w+)\.\.(\w+)/.exec(text) ?? [];
    if (!before) continue;
    const key = sectionKey(before, after);
    const start = text.indexOf("\n@@ ");
    if (start >= 0) sections.set(key, { binary: false, hunks: text.slice(start + 1) });
    // A marked copy of a text file must not hide the unmarked one.
    else if (text.includes("\nBinary files ") && !sections.has(key)) sections.set(key, { binary: true, hunks: "" });
  }
  return sections;
}

function sectionOf({ before, after }: TreeChange, sections: Map<string, Section>): Section {
  // A file that became a link, or the reverse, is shown as removed and then added.
  const changedKind = before && after && before.mode.slice(0, 2) !== after.mode.slice(0, 2);
  const keys = changedKind ? [sectionKey(before.id), sectionKey("", after.id)] : [sectionKey(before?.id, after?.id)];
  const parts = keys.flatMap((key) => sections.get(key) ?? []);
  if (parts.some(({ binary }) => binary)) return { binary: true, hunks: "" };
  return { binary: false, hunks: parts.map(({ hunks }) => hunks).join("") };
}

/** The files of a size to be text that git may have called binary for their `diff` attribute alone. */
async function markedAsBinary(
  diffs: FileDiff[],
  from: TreeSource,
  to: TreeSource,
  signal: AbortSignal | undefined,
): Promise<FileDiff[]> {
  const binaries = diffs.filter(({ binary }) => binary);
  if (binaries.length === 0) return [];
  const names = binaries.map(({ path, renamedFrom }) => `${path}\0${renamedFrom ?? path}\0`).join("");
  const attributes = await gitOutput(to.root, ["check-attr", "-z", "--stdin", "diff"], { input: names, signal });
  const values = attributes.split("\0").filter((_field, index) => index % 3 === 2);
  const isMarked = (value: string): boolean => value !== "unspecified";
  const marked = binaries.filter((_diff, index) => values.slice(2 * index, 2 * index + 2).some(isMarked));
  if (marked.length === 0) return [];

  const input = `${marked.flatMap(blobsOf).join("\n")}\n`;
  const query = ["cat-file", "--batch-check=%(objectsize) %(objectname)"];
  const listing = await gitOutput(to.root, query, { input, signal, env: seeing(from, to) });
  const sized = listing.split("\n").map((line) => line.split(" "));
  const small = new Set(sized.filter(([size]) => Number(size) <= MAX_HIDDEN_TEXT_BYTES).map(([, id]) => id));
  return marked.filter((diff) => blobsOf(diff).every((id) => small.has(id)));
}

function blobsOf({ before, after }: TreeChange): string[] {
  return [before, after].flatMap((entry) => (entry && entry.mode !== SUBMODULE_MODE ? entry.id : []));
}
