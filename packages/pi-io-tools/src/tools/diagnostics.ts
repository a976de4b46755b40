import { realpathSync } from "node:fs";
import { join } from "node:path";
import { dirtyPaths } from "pi-workbench-core/git";
import { countOf } from "pi-workbench-core/host/text";
import { checkFiles } from "../diagnostics/check.ts";
import { Findings } from "../diagnostics/findings.ts";
import { describeUnchecked, errorsAsData, showErrors } from "../diagnostics/report.ts";
import { listFiles } from "../files/file-set.ts";
import { repositoryAround } from "../files/find-up.ts";
import { findPath } from "../files/locate.ts";
import { DEPENDENCY_FOLDERS, languageOf } from "../languages/index.ts";
import { Listing, type ToolOutput } from "../output/listing.ts";
import { mayBeCode } from "../search/file-kinds.ts";
import type { ToolContext } from "./context.ts";
import type { DiagnosticsInput } from "./definitions.ts";

const MAX_ERRORS = 50;
const MAX_FILES = 2000;

export async function diagnostics({ paths }: DiagnosticsInput, ctx: ToolContext): Promise<ToolOutput> {
  const findings = new Findings();
  const files = paths ? await namedFiles(paths, findings, ctx) : await uncommittedFiles(ctx);
  findings.skip(
    files.slice(MAX_FILES),
    `one call takes ${MAX_FILES} files; name fewer, or run the project's own check`,
  );
  await checkFiles(files.slice(0, MAX_FILES), { withImporters: !paths }, findings, ctx);

  const { errors, checked, unchecked } = findings;
  const listing = new Listing(ctx.settings.read.maxLineChars);
  listing.note(headlineOf(findings, paths !== undefined));
  showErrors(listing, errors, MAX_ERRORS, ctx);
  listing.note(...describeUnchecked(unchecked, ctx.cwd));
  const uncheckedFiles = [...unchecked.values()].flat().length;
  const data = { errors: errorsAsData(errors, ctx.cwd), checkedFiles: checked.size, uncheckedFiles };
  return listing.output(data);
}

function headlineOf({ errors, checked, unchecked, checkers }: Findings, isNamed: boolean): string {
  if (checked.size === 0 && unchecked.size > 0) return "Nothing was checked.";
  if (checked.size === 0)
    return isNamed
      ? "There is no source file to check."
      : "No source file has uncommitted changes. Name some in paths.";
  const scope = `${countOf(checked.size, "file")} checked${isNamed ? "" : ", uncommitted or importing those"}`;
  const broken = countOf(new Set(errors.map(({ path }) => path)).size, "file");
  const found = errors.length > 0 ? `${countOf(errors.length, "error")} in ${broken}` : "No errors";
  return `${found} (${scope}, by ${[...checkers].join(" and ")})`;
}

async function namedFiles(paths: readonly string[], findings: Findings, ctx: ToolContext): Promise<string[]> {
  const files = new Set<string>();
  for (const { real, stats } of paths.map((path) => findPath(ctx.cwd, path))) {
    if (stats.isFile()) {
      files.add(real);
      continue;
    }
    const listed = await listFiles(real, {}, DEPENDENCY_FOLDERS, ctx.signal);
    for (const path of listed.files.filter(isCode)) files.add(path);
    for (const { path, reason } of listed.unlisted) findings.skip([path], `it ${reason}`);
  }
  return [...files];
}

async function uncommittedFiles({ cwd, signal }: ToolContext): Promise<string[]> {
  const root = repositoryAround(realpathSync.native(cwd));
  if (!root) throw new Error('This is not a git repository, so nothing is uncommitted. Give paths, such as ["."].');
  return (await dirtyPaths(root, { signal })).map((path) => join(root, path)).filter(isCode);
}

function isCode(path: string): boolean {
  return languageOf(path) !== undefined || mayBeCode(path);
}
