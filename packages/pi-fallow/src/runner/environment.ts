const DEFAULT_TIMEOUT_SECS = 300;
const SIMILAR_CODE_TIMEOUT_SECS = 900;

const CLOUD = /^FALLOW_(?:API_.*|RUNTIME_COVERAGE_SOURCE|REPO|CREDENTIAL_STORE|CA_BUNDLE)$/i;
const NEEDED =
  /^(?:PATH|PATHEXT|HOME|USERPROFILE|(?:LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|TMPDIR|TE?MP|LANG|LC_\w+|XDG_\w+|DO_NOT_TRACK|FALLOW_(?:UPDATE_CHECK|TELEMETRY(?:_DISABLED)?|CACHE_DIR|LICENSE_PATH))$/i;

function filtered(keep: (name: string) => boolean): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => keep(name)));
}

/** Our environment without the variables that would send Fallow to its cloud. */
export function localEnvironment(): NodeJS.ProcessEnv {
  return { ...filtered((name) => !CLOUD.test(name)), NO_COLOR: "1" };
}

/** Only what a program needs to run. No list of names to drop could cover every credential. */
export function bareEnvironment(): NodeJS.ProcessEnv {
  return { ...filtered((name) => NEEDED.test(name)), NO_COLOR: "1" };
}

/** The call's own limit, else `FALLOW_TIMEOUT_SECS`, else the command's default. */
export function timeoutMsFor(command: string, timeoutSecs?: number): number {
  const configured = timeoutSecs ?? (process.env.FALLOW_TIMEOUT_SECS?.trim() || undefined);
  const seconds = Number(configured ?? (command === "similar-code" ? SIMILAR_CODE_TIMEOUT_SECS : DEFAULT_TIMEOUT_SECS));
  if (Number.isFinite(seconds) && seconds > 0) return seconds * 1000;
  const name = timeoutSecs === undefined ? "FALLOW_TIMEOUT_SECS" : "timeoutSecs";
  throw new Error(`${name} must be a number of seconds above 0, but is "${configured}".`);
}
