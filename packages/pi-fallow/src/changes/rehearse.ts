// Fallow's preview names its fixes but shows no edit. So the fixes are made in a copy, and the difference is the plan.
import { realpath, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { displayPath, isInside } from "pi-workbench-core/host";
import { withScratch } from "pi-workbench-core/scratch";
import { type Option, toWords } from "../commands/arguments.ts";
import { UNFOLD } from "../commands/flags.ts";
import { specOf } from "../commands/registry.ts";
import type { CheckedCall } from "../commands/request.ts";
import { isDone } from "../reports/fixes.ts";
import type { Entry, Report } from "../reports/model.ts";
import { readReport } from "../reports/read.ts";
import { timeoutMsFor } from "../runner/environment.ts";
import { invoke } from "../runner/invoke.ts";
import type { Runner } from "../runner/runner.ts";
import { type FileChange, readText } from "./change.ts";
import { Lines } from "./lines.ts";
import { copyProject } from "./project-copy.ts";

export interface Rehearsal {
  /** The request that made `preview`. */
  request: CheckedCall;
  preview: Report;
  /** The preview's fixes that are to be made. Others in their files are held back where a comment can do that. */
  wanted: readonly Entry[];
}

export interface Rehearsed {
  files: FileChange[];
  /** What Fallow says it did in those files, with the preview's places. */
  fixes: Entry[];
}

const HOLD_BACK = "fallow-ignore-next-line";
const TAG = "-- held back by pi-fallow";
const HELD_LINE = new RegExp(`(?<=^\\uFEFF?|\\n)[ \\t]*(?://|#) ${HOLD_BACK} ${TAG}\\r?\\n`, "g");
/** These choose files, which the preview has done already, and most need git. */
const NOT_FOR_A_COPY = new Set([
  "--root",
  "--changed-since",
  "--base",
  "--changed-workspaces",
  "--diff-file",
  "--no-cache",
  UNFOLD,
]);

export function fileOf({ places }: Entry): string {
  return places[0]?.path ?? "";
}

function nameOf(fix: Entry): string {
  return `${fileOf(fix)} ${fix.subject}`;
}

/** Changes nothing in the project. Throws when the copy does not behave as the project does. */
export function rehearse(runner: Runner, rehearsal: Rehearsal, signal?: AbortSignal): Promise<Rehearsed> {
  const { request, preview, wanted } = rehearsal;
  const paths = new Set(wanted.map(fileOf));
  const offered = preview.records.filter(({ raw }) => isDone(raw));
  return withScratch("pi-fallow", async (scratch) => {
    const copy = join(await realpath(scratch), "project");
    await copyProject(request.root, copy, signal);
    const before = new Map([...paths].map((path) => [path, readText(copy, path)]));
    await holdBack(copy, offered, wanted);
    const made = (await fixIn(copy, runner, request, signal)).filter((fix) => paths.has(fileOf(fix)));
    const stranger = made.find((fix) => !offered.some((known) => nameOf(known) === nameOf(fix)));
    if (stranger)
      throw new Error(`In a copy of the project, Fallow made a fix that it does not offer here: ${nameOf(stranger)}.`);
    const files = [...before]
      .map(([path, text]) => ({ path, before: text, after: readText(copy, path).replace(HELD_LINE, "") }))
      .filter((file) => file.after !== file.before);
    if (files.some(({ after }) => after.includes(TAG)))
      throw new Error("Fallow cannot make this fix apart from those beside it.");
    if (files.length === 0) throw new Error("In a copy of the project, Fallow changed nothing.");
    const names = new Set(made.filter((fix) => files.some(({ path }) => path === fileOf(fix))).map(nameOf));
    return { files, fixes: offered.filter((fix) => names.has(nameOf(fix))) };
  });
}

async function holdBack(copy: string, offered: Entry[], wanted: readonly Entry[]): Promise<void> {
  const spot = ({ places }: Entry): string => `${places[0]?.path}:${places[0]?.line}`;
  const free = new Set(wanted.map(spot));
  const held = offered.filter((fix) => !free.has(spot(fix)) && !/\.jsonc?$/.test(fileOf(fix)));
  for (const [path, fixes] of Map.groupBy(held, fileOf)) {
    const lines = new Lines(readText(copy, path));
    const numbers = new Set(fixes.flatMap(({ places }) => places[0]?.line ?? []));
    const comment = `${/\.ya?ml$/.test(path) ? "#" : "//"} ${HOLD_BACK} ${TAG}`;
    for (const line of [...numbers].sort((a, b) => b - a)) lines.insertAbove(line, comment);
    await writeFile(join(copy, path), lines.toString());
  }
}

async function fixIn(copy: string, runner: Runner, request: CheckedCall, signal?: AbortSignal): Promise<Entry[]> {
  const { cwd, root } = request;
  const kept = request.options.filter(({ name }) => !NOT_FOR_A_COPY.has(name));
  const options = kept.map((option) => (option.name === "--config" ? configIn(copy, option, request) : option));
  const words = [...specOf("fix-apply").prefix, "--root", copy, "--no-cache", ...toWords(options)];
  const settings = { cwd, signal, timeoutMs: timeoutMsFor("fix-apply") };
  const { json, run } = await invoke(runner, { ...request, root: copy, invocations: [words] }, settings);
  if (run.failures.length > 0) throw new Error(`In a copy of ${root}: ${run.failures.join(" ")}`);
  return readReport(json.value, run).records.filter(({ raw }) => isDone(raw));
}

// A fix may write to the configuration, so that must be the copy's.
function configIn(copy: string, { name, value = "" }: Option, { cwd, root }: CheckedCall): Option {
  const path = resolve(cwd, value);
  if (!isInside(root, path))
    throw new Error(`The configuration ${value} lies outside the project, and so cannot be copied.`);
  return { name, value: join(copy, displayPath(root, path)) };
}
