import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { countPiStart } from "./cost.ts";
import { QUIET_ENV } from "./environment.ts";
import { testdir, writeFiles } from "./files.ts";
import { type ModelChoice, modelConfiguration } from "./model/providers.ts";
import type { ModelRequest, Script } from "./model/script.ts";
import { startModel } from "./model/server.ts";
import { CURRENT_HOST, type Host, type PackageName, packageDirectory } from "./paths.ts";
import { TOOLCHAIN_ENV } from "./toolchains.ts";

// Pi starts on an eighth less CPU when its heap need not grow first. Benchmarks run it as users do.
const NODE_FLAGS = process.env.VITEST ? ["--min-semi-space-size=64"] : [];

export interface SandboxOptions extends ModelChoice {
  script?: Script;
  /** Defaults to an empty folder. */
  cwd?: string;
  /** Added to the environment; `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  /** Pi's own `settings.json`. */
  settings?: Record<string, unknown>;
  host?: Host;
}

/** A home, an agent directory and a scripted model of their own. Several runs of Pi may share one. */
export interface Sandbox {
  home: string;
  agentDir: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  host: Host;
  requests: ModelRequest[];
}

export interface PiOptions extends SandboxOptions {
  /** Run in this sandbox instead of a new one, as for a restart. */
  sandbox?: Sandbox;
  packages?: readonly PackageName[];
  /** Paths of other extensions. */
  extensions?: readonly string[];
  args?: readonly string[];
}

export async function createSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { origin, requests } = await startModel(options.script);
  const { providers, settings } = modelConfiguration(origin, options);
  const host = options.host ?? CURRENT_HOST;
  const home = testdir();
  const agentDir = join(home, "agent");
  writeFiles(agentDir, {
    "models.json": JSON.stringify({ providers }),
    "settings.json": JSON.stringify({ ...settings, retry: { enabled: false }, ...options.settings }),
  });
  // An allowlist, so that no real key or skill reaches the run. TMPDIR is shared because Pi caches compiled source there.
  const env = {
    PATH: [dirname(host.node), process.env.PATH].join(delimiter),
    HOME: home,
    TMPDIR: tmpdir(),
    LANG: "C.UTF-8",
    PI_CODING_AGENT_DIR: agentDir,
    ...QUIET_ENV,
    ...TOOLCHAIN_ENV,
    ...options.env,
  };
  return { home, agentDir, cwd: options.cwd ?? testdir(), env, host, requests };
}

/** The sandbox that `options` ask for, and the command that starts Pi in it. */
export async function preparePi(options: PiOptions): Promise<{ sandbox: Sandbox; program: string; args: string[] }> {
  const sandbox = options.sandbox ?? (await createSandbox(options));
  countPiStart();
  const extensions = [...(options.packages ?? []).map(packageDirectory), ...(options.extensions ?? [])];
  const { node, cli, command = [node, ...NODE_FLAGS, cli] } = sandbox.host;
  const [program, ...start] = command;
  return { sandbox, program, args: [...start, ...extensions.flatMap((path) => ["-e", path]), ...(options.args ?? [])] };
}
