import { existsSync, realpathSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { joinArguments, resolveUserPath } from "pi-workbench-core/host";
import { describeOutcome } from "pi-workbench-core/process";
import { choose } from "pi-workbench-core/ui";
import { npmCommand, runNpm } from "../about/npm.ts";
import { buildRequest } from "../commands/request.ts";
import { objects, strings, text } from "../reports/json.ts";
import { findJson } from "../reports/json-scan.ts";
import { bareEnvironment } from "../runner/environment.ts";
import type { RunSettings } from "../runner/runner.ts";
import type { Invocation } from "../session.ts";
import { type OptionalAnalysis, QUERY_TIMEOUT_MS, SETUP_TIMEOUT_MS, warning } from "./analysis.ts";
import { installArguments, installedSidecar, managedFolder, pairingWith, SIDECAR } from "./sidecar.ts";

function settingsFor({ ctx }: Invocation, signal: AbortSignal): RunSettings {
  return { cwd: ctx.cwd, signal, timeoutMs: QUERY_TIMEOUT_MS };
}

function fallowVersion(invocation: Invocation, signal: AbortSignal): Promise<string | undefined> {
  return invocation.session.runner.version(settingsFor(invocation, signal));
}

export const runtimeCoverage: OptionalAnalysis = {
  name: "Runtime Coverage",

  async status(invocation, signal) {
    const pairing = pairingWith(await fallowVersion(invocation, signal));
    const sidecar = installedSidecar();
    const state = sidecar ? `is installed: ${sidecar}` : `is not installed in ${managedFolder()}`;
    return {
      ready: pairing.works && sidecar !== undefined,
      lines: [pairing.line, `${SIDECAR.name}@${SIDECAR.version} ${state}`],
    };
  },

  async plan(invocation, signal) {
    const { runner } = invocation.session;
    const pairing = pairingWith(await fallowVersion(invocation, signal));
    if (installedSidecar())
      return { preview: [pairing.line, `The sidecar is already installed in ${managedFolder()}.`] };
    // With `--json`, Fallow only prints its plan.
    const { outcome, stdout } = await runner.run(["coverage", "setup", "--json"], settingsFor(invocation, signal));
    const plan = findJson(stdout)?.value;
    if (plan?.kind !== "coverage-setup") {
      const reason = text(plan?.message) || describeOutcome("it", outcome);
      return { preview: [pairing.line, warning(`Fallow gave no setup plan: ${reason}.`)] };
    }
    return {
      preview: [
        pairing.line,
        `Source: ${SIDECAR.name}@${SIDECAR.version}, from your npm registry`,
        "Licence: its maker's own, which restricts use; read the package's LICENSE",
        "Size: about 4 MB",
        `Folder: ${managedFolder()}`,
        `Command: ${joinArguments([...npmCommand(), ...installArguments()])}`,
        "Effects: writes that folder and npm's cache. No install script runs, and no project file changes.",
        "",
        "Fallow's own plan goes further. None of this will be done:",
        ...strings(plan.commands).map((command) => `- run ${command}`),
        ...objects(plan.files_to_edit).map(({ path, reason }) => `- edit ${path}: ${reason}`),
        ...strings(plan.next_steps).map((step) => `- ${step}`),
        "- start a beacon, store a credential or contact Fallow's cloud",
      ],
      async install(installSignal) {
        await mkdir(managedFolder(), { recursive: true });
        return runNpm(installArguments(), { signal: installSignal, timeoutMs: SETUP_TIMEOUT_MS });
      },
    };
  },

  async ask({ ctx }) {
    const typed = (await ctx.ui.input("The local V8 or Istanbul coverage file or folder"))?.trim();
    if (!typed) return undefined;
    const path = resolveUserPath(ctx.cwd, typed);
    if (/^[a-z][a-z+]+:\/\//i.test(typed) || !existsSync(path))
      throw new Error(`${typed} is not a local file or folder.`);
    const artifact = realpathSync(path);
    const lines = [
      `Artifact: ${artifact}`,
      "Fallow reads it on this machine, and gets no cloud or credential variables.",
    ];
    if ((await choose(ctx, { title: "Runtime Coverage: run", lines, choices: ["Run", "Cancel"] })) !== "Run")
      return undefined;
    const request = await buildRequest(
      { command: "coverage-analyze", args: ["--runtime-coverage", artifact] },
      ctx.cwd,
    );
    return { ...request, env: { ...bareEnvironment(), FALLOW_COV_BIN: installedSidecar() } };
  },
};
