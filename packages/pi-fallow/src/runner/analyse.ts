import { optionValue } from "../commands/arguments.ts";
import { specOf } from "../commands/registry.ts";
import { buildRequest, type CheckedCall, type FallowCall } from "../commands/request.ts";
import { text } from "../reports/json.ts";
import type { Report } from "../reports/model.ts";
import { readReport, withGaps } from "../reports/read.ts";
import { type LoadedReport, saveDocument } from "../reports/store.ts";
import { timeoutMsFor } from "./environment.ts";
import { findGaps, recordScope } from "./examine.ts";
import { guardNarrowedFix } from "./fix-guard.ts";
import { invoke } from "./invoke.ts";
import { findOwnUses } from "./own-uses.ts";
import type { Runner } from "./runner.ts";

interface CallLimits {
  signal?: AbortSignal;
  timeoutSecs?: number;
}

/** Runs a request, records what it did and did not examine, and saves its report. Throws when Fallow gave none. */
export async function analyse(runner: Runner, request: CheckedCall, limits: CallLimits = {}): Promise<LoadedReport> {
  const { command, args, cwd, root, env, options } = request;
  const settings = { cwd, env, signal: limits.signal, timeoutMs: timeoutMsFor(command, limits.timeoutSecs) };
  const probe = async (call: FallowCall): Promise<Report> => {
    const { json, run } = await invoke(runner, await buildRequest(call, cwd), settings);
    return readReport(json.value, run);
  };
  await guardNarrowedFix(request, {
    version: () => runner.version(settings),
    preview: () => probe({ command: "fix-preview", args }),
  });

  const { json, run } = await invoke(runner, request, settings);
  const base = optionValue(options, "--base", "--changed-since") ?? text(json.value.base_ref);
  const scope = specOf(command).browse && (await recordScope(request, base));
  const read = readReport(json.value, { ...run, ...scope, ownUses: await findOwnUses(json.value, root) });
  const gaps = await findGaps(request, read, base, probe);
  const saved = await saveDocument(json.text, { ...read.run, gaps });
  return { report: { ...withGaps(read, gaps), ...saved }, json: json.text };
}
