import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { describeOutcome, type ProcessResult, runProcess } from "pi-workbench-core/process";
import { localEnvironment } from "./environment.ts";
import { type Launcher, type Limits, locateLauncher } from "./locate.ts";
import { type NativeBinary, runLauncher, stampOf, verifiedBinary } from "./native.ts";

export interface RunSettings extends Limits {
  cwd: string;
  env?: NodeJS.ProcessEnv;
}

interface Installation {
  launcher: Launcher;
  native?: NativeBinary;
}

export const MAX_REPORT_BYTES = 256 * 1024 * 1024;

/** Finds Fallow once for each project, and runs it. */
export class Runner {
  readonly #installations = new Map<string, Installation>();
  readonly #ownDirectory: string;
  #lastLookup: Promise<unknown> = Promise.resolve();

  constructor(ownDirectory = dirname(fileURLToPath(import.meta.url))) {
    this.#ownDirectory = ownDirectory;
  }

  /** Throws when there is no Fallow to start. However a run that did start ends, it is a result. */
  async run(args: readonly string[], settings: RunSettings): Promise<ProcessResult> {
    let installation = await this.#find(settings);
    let result = await this.#start(installation, args, settings);
    if (neverStarted(result) && installation.launcher.route !== "FALLOW_BIN") {
      installation = await this.#find(settings, installation);
      result = await this.#start(installation, args, settings);
    }
    if (!neverStarted(result)) return result;
    this.#installations.delete(keyOf(settings));
    const { route, path } = installation.launcher;
    const advice = route === "FALLOW_BIN" ? "Correct FALLOW_BIN or unset it." : "Reinstall Fallow, or set FALLOW_BIN.";
    throw new Error(`Fallow (from ${route}) did not run: ${describeOutcome(path, result.outcome)}. ${advice}`);
  }

  async version(settings: RunSettings): Promise<string | undefined> {
    const { stdout } = await this.run(["--version"], settings);
    return /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  }

  /** The launcher in use for a project, without looking for one. */
  launcherFor(cwd: string): Launcher | undefined {
    return this.#installations.get(keyOf({ cwd }))?.launcher;
  }

  // Look-ups take turns, so that runs which start together share one, and none inherits another's cancellation.
  #find(settings: RunSettings, failed?: Installation): Promise<Installation> {
    const lookup = this.#lastLookup.then(async () => {
      const key = keyOf(settings);
      const known = this.#installations.get(key);
      if (known && known !== failed && (!known.native || known.native.stamp === stampOf(known.native.path)))
        return known;
      const { cwd, signal, timeoutMs } = settings;
      const except = failed?.launcher.path;
      const launcher = await locateLauncher({ cwd, signal, timeoutMs, except, ownDirectory: this.#ownDirectory });
      const installation = { launcher, native: await verifiedBinary(launcher.path, { signal, timeoutMs }) };
      if (!signal?.aborted) this.#installations.set(key, installation);
      return installation;
    });
    this.#lastLookup = lookup.catch(() => {});
    return lookup;
  }

  async #start(installation: Installation, args: readonly string[], settings: RunSettings): Promise<ProcessResult> {
    const { launcher, native } = installation;
    const options = {
      ...settings,
      env: settings.env ?? localEnvironment(),
      maxBytes: MAX_REPORT_BYTES,
      keepBytes: true,
    };
    if (native && !needsLauncher(args)) {
      const result = await runProcess(native.path, args, options);
      if (!missedCompanion(result)) return result;
      installation.native = undefined;
    }
    return runLauncher(launcher.path, args, options);
  }
}

function keyOf({ cwd }: { cwd: string }): string {
  return JSON.stringify([cwd, process.env.FALLOW_BIN, process.env.PATH]);
}

function neverStarted({ outcome }: ProcessResult): boolean {
  return outcome.kind === "not-found" || outcome.kind === "not-started";
}

// Only npm's launcher can find the companions. A fix goes through it too, since a fix must never run twice.
function needsLauncher(args: readonly string[]): boolean {
  return (
    args[0] === "fix" || args[0] === "similar-code" || args.some((word) => /^--(?:type-|symbol-impact)/.test(word))
  );
}

// The project's config can turn type-aware analysis on with no flag for us to see.
function missedCompanion({ outcome, stdout }: ProcessResult): boolean {
  if (outcome.kind !== "exited") return false;
  return outcome.code > 1 && outcome.code !== 8 ? /type-aware/i.test(stdout) : stdout.includes('"executed":false');
}
