import { existsSync } from "node:fs";
import { displayPath, isInside, resolveUserPath } from "pi-workbench-core/host";
import { describeOutcome } from "pi-workbench-core/process";
import { choose } from "pi-workbench-core/ui";
import { buildRequest, describeCall } from "../commands/request.ts";
import { type JsonObject, text } from "../reports/json.ts";
import { findJson } from "../reports/json-scan.ts";
import { describeModel, isModelReady } from "../reports/similar-code.ts";
import { JSON_FLAGS } from "../runner/invoke.ts";
import type { Invocation } from "../session.ts";
import { type OptionalAnalysis, QUERY_TIMEOUT_MS, SETUP_TIMEOUT_MS, warning } from "./analysis.ts";

const SETUP = ["similar-code", "setup", "--local", "--yes"];

type ModelStatus = { kind: "known"; document: JsonObject } | { kind: "unknown"; reason: string };

async function readStatus({ ctx, session }: Invocation, signal: AbortSignal): Promise<ModelStatus> {
  const { outcome, stdout } = await session.runner.run(["similar-code", "status", ...JSON_FLAGS], {
    cwd: ctx.cwd,
    signal,
    timeoutMs: QUERY_TIMEOUT_MS,
  });
  const document = findJson(stdout)?.value;
  if (document?.kind === "similar-code-status") return { kind: "known", document };
  return { kind: "unknown", reason: text(document?.message) || `${describeOutcome("Fallow", outcome)}.` };
}

export const similarCode: OptionalAnalysis = {
  name: "Similar Code",

  async status(invocation, signal) {
    const status = await readStatus(invocation, signal);
    if (status.kind === "unknown") return { ready: false, lines: [warning(status.reason)] };
    const { document } = status;
    const problems = document.problem ? [warning(text(document.problem))] : [];
    return { ready: isModelReady(document), lines: [...problems, ...describeModel(document)] };
  },

  async plan(invocation, signal) {
    const status = await readStatus(invocation, signal);
    if (status.kind === "unknown")
      return {
        preview: [warning("Setup cannot start, because Fallow cannot say what it would download."), status.reason],
      };
    const model = describeModel(status.document);
    if (isModelReady(status.document)) return { preview: ["The model is already installed and verified.", ...model] };
    return {
      preview: [
        "Source: the model's public repository, at the revision that Fallow pins",
        ...model,
        `Command: fallow ${SETUP.join(" ")}`,
        "Effects: downloads the model into that folder and verifies it. No project file is changed or uploaded.",
      ],
      install: (installSignal) =>
        invocation.session.runner.run(SETUP, {
          cwd: invocation.ctx.cwd,
          signal: installSignal,
          timeoutMs: SETUP_TIMEOUT_MS,
        }),
    };
  },

  async ask({ ctx }) {
    const args: string[] = [];
    for (const { flag, question, check } of QUESTIONS) {
      let problem = "";
      for (;;) {
        const typed = (await ctx.ui.input(problem + question))?.trim();
        if (typed === undefined) return undefined;
        const value = typed && check(typed, ctx.cwd);
        if (value) args.push(flag, value);
        if (value !== undefined) break;
        problem = "That will not do. ";
      }
    }
    const request = await buildRequest({ command: "similar-code", args }, ctx.cwd);
    const lines = [
      `Command: /fallow ${describeCall(request)}`,
      "The first run can take minutes. It installs nothing, and Esc cancels it.",
    ];
    return (await choose(ctx, { title: "Similar Code: run", lines, choices: ["Run", "Cancel"] })) === "Run"
      ? request
      : undefined;
  },
};

const QUESTIONS: { flag: string; question: string; check(typed: string, cwd: string): string | undefined }[] = [
  {
    flag: "--file",
    question: "A file in this project to look at (empty for all of it)",
    check: (typed, cwd) => {
      const path = resolveUserPath(cwd, typed);
      return isInside(cwd, path) && existsSync(path) ? displayPath(cwd, path) : undefined;
    },
  },
  {
    flag: "--threshold",
    question: "Least similarity, from 0 to 1 (empty for Fallow's default)",
    check: (typed) => (Number(typed) >= 0 && Number(typed) <= 1 ? String(Number(typed)) : undefined),
  },
  {
    flag: "--top",
    question: "Most results, as a whole number (empty for no limit)",
    check: (typed) => (/^[1-9]\d*$/.test(typed) ? typed : undefined),
  },
];
