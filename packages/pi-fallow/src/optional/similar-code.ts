import { existsSync } from "node:fs";
import { displayPath, isInside, resolveUserPath } from "pi-workbench-core/host";
import { describeOutcome } from "pi-workbench-core/process";
import { buildRequest, describeCall } from "../commands/request.ts";
import { type JsonObject, present, text } from "../reports/json.ts";
import { describeModel, isModelReady } from "../reports/similar-code.ts";
import { JSON_FLAGS } from "../runner/analyse.ts";
import { findJson } from "../runner/json-scan.ts";
import type { Invocation } from "../surfaces/present.ts";
import { choose } from "../ui/dialog.ts";
import { type OptionalAnalysis, QUERY_TIMEOUT_MS, SETUP_TIMEOUT_MS } from "./analysis.ts";

const SETUP = ["similar-code", "setup", "--local", "--yes"];

/** Fallow's status document, or its reason for giving none. */
async function readStatus({ ctx, session }: Invocation, signal: AbortSignal): Promise<JsonObject | string> {
  const { outcome, stdout } = await session.runner.run(["similar-code", "status", ...JSON_FLAGS], {
    cwd: ctx.cwd,
    signal,
    timeoutMs: QUERY_TIMEOUT_MS,
  });
  const status = findJson(stdout)?.value;
  return status?.kind === "similar-code-status"
    ? status
    : text(status?.message) || `${describeOutcome("Fallow", outcome)}.`;
}

export const similarCode: OptionalAnalysis = {
  name: "Similar Code",

  async status(invocation, signal) {
    const status = await readStatus(invocation, signal);
    if (typeof status === "string") return { ready: false, lines: [`! ${status}`] };
    return {
      ready: isModelReady(status),
      lines: present([status.problem && `! ${status.problem}`, ...describeModel(status)]),
    };
  },

  async plan(invocation, signal) {
    const status = await readStatus(invocation, signal);
    if (typeof status === "string")
      return { preview: ["! Setup cannot start, because Fallow cannot say what it would download.", status] };
    if (isModelReady(status))
      return { preview: ["The model is already installed and verified.", ...describeModel(status)] };
    return {
      preview: [
        "Source: the model's public repository, at the revision that Fallow pins",
        ...describeModel(status),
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
