// The places on this machine that a view treats differently from the rest of the disk.
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { CONFIG_DIR_NAME, getAgentDir } from "@earendil-works/pi-coding-agent";

const CACHES = [".cache", ".cargo", ".gradle", ".m2", ".npm", "go"];
const CACHE_VARIABLES = [
  "XDG_CACHE_HOME",
  "CARGO_HOME",
  "CARGO_TARGET_DIR",
  "GOCACHE",
  "GOMODCACHE",
  "GRADLE_USER_HOME",
  "UV_CACHE_DIR",
  "VIRTUAL_ENV",
  "npm_config_cache",
];

const CREDENTIALS = [
  ".aws",
  ".azure",
  ".cache/huggingface/token",
  ".cargo/credentials",
  ".cargo/credentials.toml",
  ".claude",
  ".codex",
  ".config/gcloud",
  ".config/gh",
  ".config/git/credentials",
  ".config/github-copilot",
  ".docker",
  ".git-credentials",
  ".gnupg",
  ".kube",
  ".local/share/keyrings",
  ".netrc",
  ".npmrc",
  ".pgpass",
  ".pypirc",
  ".ssh",
];
const CREDENTIAL_VARIABLES = ["GOOGLE_APPLICATION_CREDENTIALS", "AWS_SHARED_CREDENTIALS_FILE", "GH_CONFIG_DIR"];

export function temporaryFolders(): string[] {
  return existing(["/tmp", "/var/tmp", tmpdir()]);
}

/** Folders that toolchains must both read and write. */
export function cacheFolders(): string[] {
  return existing([...inHome(CACHES), ...named(CACHE_VARIABLES)]);
}

/** Where services keep their sockets, and Pi and common tools their credentials. */
export function privatePlaces(): string[] {
  const agentFolders = [getAgentDir(), join(homedir(), CONFIG_DIR_NAME, "agent")];
  // Each may be a link into a folder of dotfiles.
  const linked = ["auth.json", "models.json", "mcp.json"].map((name) => join(getAgentDir(), name));
  const services = ["/run", "/var/run", ...named(["XDG_RUNTIME_DIR", "SSH_AUTH_SOCK"])];
  return existing([...agentFolders, ...linked, ...inHome(CREDENTIALS), ...named(CREDENTIAL_VARIABLES), ...services]);
}

/** The folders in which a socket is bound. A read-only mount does not stop a connection to one. */
export function socketFolders(): string[] {
  const paths = readFileSync("/proc/net/unix", "utf8").matchAll(/^(?:\S+ +){7}(\/.*)$/gm);
  return existing([...new Set([...paths].map(([, path = ""]) => dirname(path)))]);
}

/** The kernel lists a socket by its first name, and programs rename theirs, so every one in the folder counts. */
export function socketsIn(folder: string): string[] {
  try {
    const sockets = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSocket());
    return sockets.map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

export function mountPoints(): string[] {
  const rows = readFileSync("/proc/self/mountinfo", "utf8").trim().split("\n");
  const unescaped = (_: string, octal: string): string => String.fromCharCode(Number.parseInt(octal, 8));
  return rows.map((row) => (row.split(" ")[4] ?? "").replace(/\\(\d{3})/g, unescaped));
}

/** The real paths of those that this user can reach, each once. */
export function existing(paths: string[]): string[] {
  const real = paths.flatMap((path) => {
    try {
      return realpathSync(resolve(path));
    } catch {
      return [];
    }
  });
  return [...new Set(real)];
}

function inHome(paths: string[]): string[] {
  return paths.map((path) => join(homedir(), path));
}

function named(variables: string[]): string[] {
  return variables.flatMap((name) => process.env[name] || []);
}
