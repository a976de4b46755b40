import { oneLine } from "pi-workbench-core/host";
import { describeOutcome, type ProcessResult } from "pi-workbench-core/process";
import { specOf } from "../commands/registry.ts";
import type { Request } from "../commands/request.ts";
import { type JsonObject, joinParts, text } from "../reports/json.ts";
import type { RunRecord } from "../reports/model.ts";
import { readReport } from "../reports/read.ts";
import { similarCodeFailure } from "../reports/similar-code.ts";
import { type LoadedReport, saveDocument, saveLog } from "../reports/store.ts";
import { timeoutMsFor } from "./environment.ts";
import { type FoundJson, findJson } from "./json-scan.ts";
import { MAX_REPORT_BYTES, type Runner } from "./runner.ts";

export interface Analysis extends LoadedReport {
  digest: string;
}

/** One run of Fallow. It may have a report, a failure, or both. */
interface Part {
  json?: FoundJson;
  failure?: string;
  exitCode: number;
  stderr: string;
}

export const JSON_FLAGS = ["--format", "json", "--quiet"] as const;
export const FAILED_RUN = 2;

// 1 means findings or a failed audit, and 8 a hit of the security gate.
const RESULT_CODES = new Set([0, 1, 8]);
const ISSUES_PARTS = ["combined", "security"];
const MAX_STDERR = 20_000;

/** Runs a request and saves its report. Throws when no part of it gave one. */
export async function analyse(
  runner: Runner,
  request: Request,
  limits: { signal?: AbortSignal; timeoutSecs?: number } = {},
): Promise<Analysis> {
  const { command, args, cwd, root, env, invocations } = request;
  const settings = { cwd, env, signal: limits.signal, timeoutMs: timeoutMsFor(command, limits.timeoutSecs) };
  const startedAt = Date.now();
  const parts = await Promise.all(
    invocations.map(async (words) => interpret(await runner.run([...words, ...JSON_FLAGS], settings), request)),
  );
  const json = documentOf(parts, command === "issues");
  if (!json || (limits.signal?.aborted && parts.some((part) => part.failure))) {
    throw new Error(parts.find((part) => part.failure)?.failure);
  }
  const failures = parts.flatMap(({ failure }, index) => {
    if (!failure) return [];
    return command === "issues" ? `The ${ISSUES_PARTS[index]} analysis failed. ${failure}` : failure;
  });
  const run: RunRecord = {
    version: 1,
    command,
    args,
    root,
    startedAt,
    exitCode: failures.length > 0 ? FAILED_RUN : Math.max(...parts.map((part) => part.exitCode)),
    stderr: parts.map((part) => part.stderr.slice(0, MAX_STDERR)).join(""),
    failures,
  };
  // The file is written while the document is read.
  const saving = saveDocument(json.pieces, run);
  const [report, { path, digest }] = await Promise.all([
    Promise.resolve().then(() => readReport(json.value, run, "")),
    saving,
  ]);
  return { report: { ...report, path }, json: json.pieces, digest };
}

async function interpret(result: ProcessResult, request: Request): Promise<Part> {
  const { outcome, stdout, stderr, omitted } = result;
  const failed = (failure: string, json?: FoundJson): Part => ({ failure, json, exitCode: FAILED_RUN, stderr });
  if (outcome.kind !== "exited") {
    const advice = [
      outcome.kind === "timed-out" && "Raise timeoutSecs or FALLOW_TIMEOUT_SECS, or narrow the scope.",
      specOf(request.command).writes && "Some fixes may have been applied: check the working tree.",
    ];
    return failed(joinParts([`${describeOutcome("Fallow", outcome)}.`, ...advice], " "));
  }
  if (omitted.stdout > 0) return failed(`Fallow's report is over ${MAX_REPORT_BYTES / 2 ** 20} MiB. Narrow the scope.`);
  const json = findJson(stdout);
  const isReport = json && !json.value.error && isRecognised(json, request);
  if (isReport && RESULT_CODES.has(outcome.code)) return { json, exitCode: outcome.code, stderr };
  const message = text(json?.value.error && json.value.message) || stderr.trim() || (isReport ? "" : stdout.trim());
  const state =
    request.command === "similar-code" && `${similarCodeFailure(request.invocations[0]?.[1], outcome.code, message)}.`;
  const cause = `Fallow exited ${outcome.code}${json?.value.error || isReport ? "" : " without a report"}`;
  const summary = joinParts(
    [state, joinParts([cause, oneLine(message.slice(0, 4000).replace(/\s+/g, " "), 700)], ": ")],
    " ",
  );
  if (isReport) return failed(summary, json);
  return failed(`${summary}\nComplete output: ${await saveLog(`${stdout}\n${stderr}`)}`);
}

// Any other object, such as a wrapper's log line, would read as a clean result.
function isRecognised({ value }: FoundJson, { command }: Request): boolean {
  return (
    (command === "list" && Object.keys(value).length > 0) ||
    ["kind", "schema_version", "fixes", "commands"].some((key) => key in value)
  );
}

function documentOf(parts: Part[], isAggregate: boolean): { value: JsonObject; pieces: string[] } | undefined {
  const found = parts.flatMap(({ json }, index) => (json ? [{ name: ISSUES_PARTS[index], ...json }] : []));
  if (!found[0]) return undefined;
  if (!isAggregate) return { value: found[0].value, pieces: [found[0].text] };
  return {
    value: { kind: "issues", ...Object.fromEntries(found.map(({ name, value }) => [name, value])) },
    pieces: ['{"kind":"issues"', ...found.flatMap((part) => [`,"${part.name}":`, part.text]), "}"],
  };
}
