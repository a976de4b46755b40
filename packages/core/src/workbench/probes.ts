// What more than one package looks for.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { repositoryRoot } from "../git/run.ts";
import { describeOutcome, runProcess, succeeded } from "../process/index.ts";
import type { ProgramStatus } from "../protocol/workbench.ts";
import { probeSandbox } from "../sandbox/probe.ts";
import { chooseChecks } from "../verify/checks.ts";
import { describeChecks } from "../verify/describe.ts";
import type { CheckOwner } from "../verify/setting.ts";

const VERSION_TIMEOUT_MS = 20_000;

interface WantedProgram {
  name: string;
  /** Its name on PATH by default. */
  path?: string;
  purpose: string;
  /** The command that gets it. */
  install: string;
}

/** For a program that has the same name in Homebrew, Debian and Scoop. */
export function installCommand(name: string): string {
  if (process.platform === "darwin") return `brew install ${name}`;
  return process.platform === "win32" ? `scoop install ${name}` : `apt install ${name}`;
}

/** Finds a program by asking it for its version. */
export async function findByVersion(wanted: WantedProgram, signal: AbortSignal): Promise<ProgramStatus> {
  const { name, path = name, purpose, install } = wanted;
  const { outcome, stdout } = await runProcess(path, ["--version"], { signal, timeoutMs: VERSION_TIMEOUT_MS });
  if (succeeded(outcome)) return { purpose, found: `${name} ${/\d+(?:\.\d+)+/.exec(stdout)?.[0] ?? ""}`.trim() };
  return { purpose, missing: `${describeOutcome(path, outcome)}. Install it with \`${install}\`.` };
}

export async function findSandbox(): Promise<ProgramStatus> {
  const purpose = "trial runs and proofs";
  const probe = await probeSandbox();
  return probe.available ? { purpose, found: "a sandbox (bubblewrap)" } : { purpose, missing: probe.reason };
}

export async function describeCheck(ctx: ExtensionContext, owner: CheckOwner): Promise<string[]> {
  const root = await repositoryRoot(ctx.cwd).catch(() => undefined);
  if (!root) return ["None: the flow and the review work only in a git repository."];
  const checks = await chooseChecks(ctx, { owner, root });
  // What is wrong with a settings file is listed with the settings.
  const manifests = new Set(checks.survey.projects.map(({ problem }) => problem));
  return [describeChecks(checks).replace(/^Check: /, ""), ...checks.warnings.filter((each) => manifests.has(each))];
}
