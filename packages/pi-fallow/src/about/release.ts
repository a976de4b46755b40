import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { describeOutcome, succeeded } from "pi-workbench-core/process";
import { type JsonObject, object, text } from "../reports/json.ts";
import { manifestIn } from "../runner/manifest.ts";
import { isOffline, runNpm } from "./npm.ts";

interface Installed {
  name: string;
  version: string;
  folder: string;
  fromNpm: boolean;
  /** As `host/owner/name`. Empty when the manifest names none. */
  repository: string;
}

type Latest = { status: "known"; version: string } | { status: "unknown"; reason: string };

export function installedPackage(): Installed {
  const folder = resolve(fileURLToPath(import.meta.url), "../../..");
  const manifest = manifestIn(folder);
  return {
    name: text(manifest.name),
    version: text(manifest.version),
    folder,
    fromNpm: basename(dirname(folder)) === "node_modules",
    repository: repositoryOf(manifest),
  };
}

/** Other authors may publish under the same name, so a release counts only when it names our repository. */
export async function latestRelease(installed: Installed, signal: AbortSignal): Promise<Latest> {
  const unknown = (reason: string): Latest => ({ status: "unknown", reason });
  if (!installed.fromNpm) return unknown("not checked, as this copy was not installed from npm");
  if (!installed.repository)
    return unknown("not checked, as this copy names no repository to recognise its releases by");
  if (isOffline()) return unknown("not checked, as Pi is offline");
  const { outcome, stdout } = await runNpm(["view", `${installed.name}@latest`, "--json"], {
    signal,
    timeoutMs: 20_000,
  });
  if (!succeeded(outcome)) return unknown(`unknown (${describeOutcome("npm view", outcome)})`);
  const published = parseManifest(stdout);
  const version = text(published.version);
  if (!/^\d+\.\d+\.\d+[\w.+-]*$/.test(version)) return unknown("unknown (npm gave no version)");
  if (repositoryOf(published) !== installed.repository)
    return unknown("unknown (the package of this name in your registry is from another repository)");
  return { status: "known", version };
}

/** Whether `candidate` is a stable release that comes after `current`. */
export function isNewer(candidate: string, current: string): boolean {
  const [release = "", preRelease] = current.split("-");
  const order = candidate.localeCompare(release, "en", { numeric: true });
  return !candidate.includes("-") && (order > 0 || (order === 0 && preRelease !== undefined));
}

function parseManifest(json: string): JsonObject {
  try {
    return object([JSON.parse(json)].flat()[0]);
  } catch {
    return {};
  }
}

// npm rewrites the field when it publishes, so the spellings of one repository must compare equal.
function repositoryOf({ repository }: JsonObject): string {
  return text(object(repository).url ?? repository)
    .toLowerCase()
    .replace(/^(?:github:)?([\w-]+\/[\w.-]+)$/, "github.com/$1")
    .replace(/^gitlab:/, "gitlab.com/")
    .replace(/^bitbucket:/, "bitbucket.org/")
    .replace(/^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?/, "")
    .replace(/:(?!\d+\/)/, "/")
    .replace(/(?:\.git)?\/?(?:#.*)?$/, "");
}
