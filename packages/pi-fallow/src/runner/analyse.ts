import type { EventBus } from "@earendil-works/pi-coding-agent";
import { optionValue } from "../commands/arguments.ts";
import { specOf } from "../commands/registry.ts";
import { buildRequest, type CheckedCall, type FallowCall } from "../commands/request.ts";
import { assertHasOwnSources } from "../commands/sources.ts";
import { NO_SOURCES } from "../reports/degradations.ts";
import { text } from "../reports/json.ts";
import type { Report } from "../reports/model.ts";
import { readReport, withGaps } from "../reports/read.ts";
import { type LoadedReport, saveDocument } from "../reports/store.ts";
import { findCallers } from "./callers.ts";
import { timeoutMsFor } from "./environment.ts";
import { findConfigFile, findGaps, recordScope } from "./examine.ts";
import { guardNarrowedFix } from "./fix-guard.ts";
import { invoke } from "./invoke.ts";
import { findOwnUses } from "./own-uses.ts";
import type { Runner } from "./runner.ts";

export interface CallLimits {
  signal?: AbortSignal;
  timeoutSecs?: number;
  /** Lets a trace ask pi-io-tools too. */
  events?: EventBus;
}

/** Runs a request, records what it did and did not examine, and saves its report. Throws when Fallow gave none. */
export async function analyse(runner: Runner, request: CheckedCall, limits: CallLimits = {}): Promise<LoadedReport> {
  const { command, cwd, root, options } = request;
  const ask = (call: FallowCall): Promise<Report> => probe(runner, call, cwd, limits);
  const { json, run } = await invokeGuarded(runner, request, limits);
  const base = optionValue(options, "--base", "--changed-since") ?? text(json.value.base_ref);
  const scope = specOf(command).browse && (await recordScope(request, base));
  const ownUses = await findOwnUses(json.value, root);
  const callers = await findCallers(json.value, { ...limits, request, ownUses, probe: ask });
  const read = readReport(json.value, { ...run, ...scope, ownUses, callers, configFile: findConfigFile(request) });
  const gaps = await findGaps(request, read, base, ask);
  const hasNoResult = read.run.exitCode === 0 && read.findings.length === 0 && !read.writtenFiles?.length;
  if (hasNoResult && [...read.degradations, ...gaps].includes(NO_SOURCES)) await assertHasOwnSources(root);
  const saved = await saveDocument(json.bytes, { ...read.run, gaps });
  return { report: { ...withGaps(read, gaps), ...saved }, json: json.bytes };
}

/** Runs Fallow for our own information, and saves nothing. */
export async function probe(runner: Runner, call: FallowCall, cwd: string, limits: CallLimits): Promise<Report> {
  return probeRequest(runner, await buildRequest(call, cwd, { needsSources: false }), limits);
}

export async function probeRequest(runner: Runner, request: CheckedCall, limits: CallLimits): Promise<Report> {
  const { json, run } = await invokeGuarded(runner, request, limits);
  return readReport(json.value, run);
}

async function invokeGuarded(runner: Runner, request: CheckedCall, limits: CallLimits): ReturnType<typeof invoke> {
  const { command, args, cwd, env } = request;
  const settings = { cwd, env, signal: limits.signal, timeoutMs: timeoutMsFor(command, limits.timeoutSecs) };
  await guardNarrowedFix(request, {
    version: () => runner.version(settings),
    preview: () => probe(runner, { command: "fix-preview", args }, cwd, limits),
  });
  return invoke(runner, request, settings);
}
