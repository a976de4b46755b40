import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";

// A secret can have any name, so a variable gets in only if it is known to set up a shell or a toolchain.
const KNOWN = [
  /^(?:HOME|USER|LOGNAME|SHELL|TERM|TZ|CI|LANG|LANGUAGE|LC_\w+|(?:NO|FORCE)_COLOR|TMPDIR|TE?MP|XDG_\w+_(?:HOME|DIRS))$/,
  /^(?:SystemRoot|windir|ComSpec|PATHEXT|USERPROFILE|(?:LOCAL)?APPDATA|Program(?:Data|Files.*))$/i,
  /(?:PATH|_HOME|_ROOT|_PREFIX|FLAGS)$/i,
  /^(?:NODE_(?:ENV|OPTIONS)|NVM_DIR|npm_config_cache|PYTHON\w+|PYTEST_ADDOPTS|VIRTUAL_ENV|DJANGO_SETTINGS_MODULE)$/,
  /^(?:UV|POETRY|PYENV|CONDA|ASDF|MISE|NIX|CARGO|RUSTUP|CGO)_/,
  /^GO(?:ROOT|BIN|CACHE|MODCACHE|ENV|OS|ARCH|WORK|PROXY|TOOLCHAIN|EXPERIMENT)$/,
  /^(?:RUSTC|RUST_BACKTRACE|CC|CXX|AR|LD|(?:JAVA|MAVEN|GRADLE)_OPTS|GIT_CONFIG_(?:GLOBAL|NOSYSTEM))$/,
];

const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|COOKIE/i;
const SECRET_VALUE = /:\/\/[^/\s]+@|(?:key|token|secret|password)=/i;

/** Those of our variables that a command in a view may see. */
export function viewEnvironment(): Record<string, string> {
  const env: Record<string, string> = {};
  for (const [name, value = ""] of Object.entries(process.env)) {
    const isKnown = KNOWN.some((pattern) => pattern.test(name));
    if (isKnown && !SECRET_NAME.test(name) && !SECRET_VALUE.test(value)) env[name] = value;
  }
  if (existsSync(piPrograms())) env.PATH = [env.PATH ?? [], piPrograms()].flat().join(delimiter);
  return env;
}

/** Where Pi keeps the rg and fd that it downloaded. */
export function piPrograms(): string {
  return join(getAgentDir(), "bin");
}

/** Go will not build without a cache, and cannot make one on a read-only disk. */
export function withCacheFolders(env: Record<string, string>): Record<string, string> {
  const result = { ...env };
  if (!existsSync(env.XDG_CACHE_HOME ?? join(homedir(), ".cache"))) result.XDG_CACHE_HOME = "/dev/shm/cache";
  if (env.GOCACHE && !existsSync(env.GOCACHE)) result.GOCACHE = "/dev/shm/go-build";
  return result;
}
