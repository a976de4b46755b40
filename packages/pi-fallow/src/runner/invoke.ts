import { oneLine } from "pi-workbench-core/host";
import { describeOutcome, type ProcessResult } from "pi-workbench-core/process";
import { specOf } from "../commands/registry.ts";
import type { CheckedCall } from "../commands/request.ts";
import { type JsonObject, joinParts, text } from "../reports/json.ts";
import { findJson } from "../reports/json-scan.ts";
import type { RunRecord } from "../reports/model.ts";
import { similarCodeFailure } from "../reports/similar-code.ts";
import { saveLog } from "../reports/store.ts";
import { writes } from "../tool.ts";
import { enclosingProject } from "./enclosing-project.ts";
import { MAX_REPORT_BYTES, type Runner, type RunSettings } from "./runner.ts";

/** One of Fallow's documents, with the bytes that it was printed as. Those are joined once, when they are saved. */
export interface Printed {
  value: JsonObject;
  bytes: Buffer[];
}

/** One run of Fallow. It may have a report, a failure, or both. */
interface Part {
  json?: Printed;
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

/** Runs Fallow for a request. Throws when no part of it gave a report. */
export async function invoke(
  runner: Runner,
  request: CheckedCall,
  settings: RunSettings,
): Promise<{ json: Printed; run: RunRecord }> {
  const { command, args, root, invocations } = request;
  const startedAt = Date.now();
  const parts = await Promise.all(
    invocations.map(async (words) => interpret(await runner.run([...words, ...JSON_FLAGS], settings), request)),
  );
  const json = documentOf(parts, command === "issues");
  if (!json || (settings.signal?.aborted && parts.some((part) => part.failure))) {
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
    partOf: specOf(command).ignoresProject ? undefined : enclosingProject(root),
    startedAt,
    exitCode: failures.length > 0 ? FAILED_RUN : Math.max(...parts.map((part) => part.exitCode)),
    stderr: parts.map((part) => part.stderr.slice(0, MAX_STDERR)).join(""),
    failures,
  };
  return { json, run };
}

async function interpret(result: ProcessResult, request: CheckedCall): Promise<Part> {
  const { outcome, stdout, stderr, omitted } = result;
  const failed = (reason: string, json?: Printed): Part => {
    const caution = writes(request.command) && "Some fixes may have been applied: check the working tree.";
    return { failure: joinParts([reason, caution], "\n"), json, exitCode: FAILED_RUN, stderr };
  };
  if (outcome.kind !== "exited") {
    const advice = outcome.kind === "timed-out" && "Raise timeoutSecs or FALLOW_TIMEOUT_SECS, or narrow the scope.";
    return failed(joinParts([`${describeOutcome("Fallow", outcome)}.`, advice], " "));
  }
  if (omitted.stdout > 0) return failed(`Fallow's report is over ${MAX_REPORT_BYTES / 2 ** 20} MiB. Narrow the scope.`);
  const json = printedIn(result);
  const isReport = json && !json.value.error && isRecognised(json, request);
  if (isReport && RESULT_CODES.has(outcome.code)) return { json, exitCode: outcome.code, stderr };
  if (isReport) return failed(explainExit(request, outcome.code, "", stderr), json);
  const summary = json?.value.error
    ? explainExit(request, outcome.code, "", text(json.value.message) || stderr.trim() || stdout)
    : explainExit(request, outcome.code, " without a report", stderr.trim() || stdout);
  return failed(`${summary}\n${await saveLog(`${stdout}\n${stderr}`)}`);
}

// Encoding the text of a large report again would cost more than parsing it.
function printedIn({ stdout, stdoutBytes }: ProcessResult): Printed | undefined {
  const found = findJson(stdout);
  if (!found) return undefined;
  const isAlone = stdoutBytes && found.text.length === stdout.trim().length;
  const bytes = isAlone
    ? stdoutBytes.subarray(stdoutBytes.indexOf("{"), stdoutBytes.lastIndexOf("}") + 1)
    : Buffer.from(found.text);
  return { value: found.value, bytes: [bytes] };
}

function explainExit({ command, invocations }: CheckedCall, code: number, manner: string, output: string): string {
  const message = oneLine(output.trim().slice(0, 4000).replace(/\s+/g, " "), 700);
  return joinParts(
    [
      command === "similar-code" && `${similarCodeFailure(invocations[0]?.[1], code, message)}.`,
      joinParts([`Fallow exited ${code}${manner}`, message], ": "),
      /unexpected argument|unrecognized subcommand/.test(message) && "That argument may need Fallow 3.54 or later.",
    ],
    " ",
  );
}

// Any other object, such as a wrapper's log line, would read as a clean result.
function isRecognised({ value }: Printed, { command }: CheckedCall): boolean {
  return (
    (command === "list" && Object.keys(value).length > 0) ||
    ["kind", "schema_version", "fixes", "commands"].some((key) => key in value)
  );
}

function documentOf(parts: Part[], isAggregate: boolean): Printed | undefined {
  const found = parts.flatMap(({ json }, index) => (json ? [{ name: ISSUES_PARTS[index], ...json }] : []));
  if (!isAggregate || found.length === 0) return found[0];
  const members = found.flatMap(({ name, bytes }) => [Buffer.from(`,"${name}":`), ...bytes]);
  return {
    value: { kind: "issues", ...Object.fromEntries(found.map(({ name, value }) => [name, value])) },
    bytes: [Buffer.from('{"kind":"issues"'), ...members, Buffer.from("}")],
  };
}
