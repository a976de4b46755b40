// Fallow's answer does not always say what it left out. These questions complete the record of a run.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { gitOutput, mergeBase, staleBaseWarning } from "pi-workbench-core/git";
import { displayPath, isInside, messageOf } from "pi-workbench-core/host";
import { optionValue, toWords } from "../commands/arguments.ts";
import type { CheckedCall, FallowCall } from "../commands/request.ts";
import { NO_SOURCES } from "../reports/degradations.ts";
import type { Degradation, Report, RunRecord } from "../reports/model.ts";

/** Runs Fallow for our own information, and saves nothing. */
export type Probe = (call: FallowCall) => Promise<Report>;

export const DECIDES_FILES = new Set(["--root", "--config", "--production", "--no-production", "--max-file-size"]);
/** Kinds of report that name no skipped file, or not all, in one version of Fallow or both. */
const SILENT = new Set(["trace", "impact", "fix"]);
const SILENT_WHEN_EMPTY = new Set(["dupes", "feature-flags", "decision-surface"]);
const CONFIG_FILES = [".fallowrc.json", ".fallowrc.jsonc", "fallow.toml", ".fallow.toml"];
const NARROWS_UNSEEN = new Set(["--changed-workspaces", "--diff-file", "--staged"]);

export async function findGaps(
  request: CheckedCall,
  report: Report,
  base: string,
  probe: Probe,
): Promise<Degradation[]> {
  const args = toWords(request.options.filter(({ name }) => DECIDES_FILES.has(name)));
  const isEmpty = report.findings.length + report.records.length === 0;
  const gaps: Degradation[] = [];
  try {
    if (SILENT.has(report.kind) || (isEmpty && SILENT_WHEN_EMPTY.has(report.kind))) {
      const survey = await probe({ command: "dead-code", args: ["--unused-files", "--no-type-aware", ...args] });
      gaps.push(...survey.degradations);
    }
    if (request.scopePaths.length > 0 || (isEmpty && report.kind === "security")) {
      gaps.push(...emptyScopes(request, await probe({ command: "list", args: ["--files", ...args] })));
    }
  } catch (error) {
    gaps.push({ kind: "unexamined", message: `Fallow could not say which files it skipped. ${messageOf(error)}` });
  }
  // Where git cannot use the ref, Fallow has said so.
  const stale = base && (await staleBaseWarning(request.root, base).catch(() => undefined));
  if (stale) gaps.push({ kind: "project", message: stale });
  return gaps;
}

// Fallow filters its findings by these paths, so one that it never reads would look clean.
function emptyScopes({ root, scopePaths }: CheckedCall, listing: Report): Degradation[] {
  const files = listing.records.flatMap(({ places }) => places.map(({ path }) => resolve(root, path)));
  if (files.length === 0) return [NO_SOURCES];
  return scopePaths
    .filter((scope) => !files.some((file) => isInside(scope, file)))
    .map((scope) => ({
      kind: "partial",
      message: `${displayPath(root, scope)} was not analysed: it is ignored, or holds no source that Fallow reads.`,
    }));
}

/** The one that Fallow reads: the first by precedence, in the nearest folder of the repository that has any. */
export function findConfigFile({ cwd, root, options }: CheckedCall): string | undefined {
  const named = optionValue(options, "--config");
  if (named) return relative(root, resolve(cwd, named));
  for (const folder of foldersUpFrom(root)) {
    const found = CONFIG_FILES.map((name) => join(folder, name)).find((path) => existsSync(path));
    if (found) return relative(root, found);
    if (existsSync(join(folder, ".git"))) break;
  }
  return undefined;
}

/** What decided which findings a run could have, so that a later run does not call one resolved that it never looked for. */
export async function recordScope(
  request: CheckedCall,
  base: string,
): Promise<Pick<RunRecord, "setupDigest" | "narrowedTo">> {
  const { root, options } = request;
  const commit = base && (await mergeBase(root, base, "HEAD").catch(() => undefined));
  const named = ["--config", "--baseline"].flatMap((name) => optionValue(options, name) ?? []);
  const configs = [...CONFIG_FILES, ".gitignore", ...named].map((file) =>
    readFile(resolve(root, file), "utf8").catch(() => ""),
  );
  const setup = JSON.stringify([commit, await Promise.all(configs)]);
  const setupDigest = createHash("sha256").update(setup).digest("hex").slice(0, 16);
  if (options.some(({ name }) => NARROWS_UNSEEN.has(name))) return { setupDigest, narrowedTo: [] };
  if (!commit) return { setupDigest };
  const lists = await Promise.all([
    gitOutput(root, ["diff", "--name-only", "--relative", "-z", commit]),
    gitOutput(root, ["ls-files", "--others", "--exclude-standard", "-z"]),
  ]).catch(() => []);
  return { setupDigest, narrowedTo: lists.join("").split("\0").filter(Boolean) };
}
