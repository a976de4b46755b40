import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { testdir } from "./files.ts";
import { serve } from "./loopback.ts";
import { REPO_ROOT } from "./paths.ts";

interface Manifest {
  name: string;
  version: string;
}

interface Release {
  manifest: Manifest;
  tarball: Buffer;
}

/** The body that `npm publish` sends. */
interface Publication {
  versions: Record<string, Manifest>;
  _attachments: Record<string, { data: string }>;
}

export interface Registry {
  url: string;
  /** Points npm at this registry alone, with an empty cache and none of the user's configuration. */
  env: NodeJS.ProcessEnv;
  /** `name@version` of everything that arrived through `npm publish`, in order. */
  published: string[];
  /** The package names that were asked for. */
  lookups: string[];
  /** Packs folders as npm would, and serves each as its package's latest version. */
  add(...directories: string[]): Promise<void>;
  /** Adds a workspace with everything that it depends on, packed from the checkout's own `node_modules`. */
  addWorkspace(name: string): Promise<void>;
}

const run = promisify(execFile);

/** An npm registry on loopback that serves only what it is given. */
export async function startRegistry(): Promise<Registry> {
  const releases = new Map<string, Release[]>();
  const published: string[] = [];
  const lookups: string[] = [];
  const store = (release: Release): void => {
    releases.set(release.manifest.name, [...(releases.get(release.manifest.name) ?? []), release]);
  };

  const url: string = await serve((request, body, response) => {
    const [name = "", file] = decodeURIComponent(request.url?.split("?")[0] ?? "")
      .slice(1)
      .split("/-/");
    if (request.method === "PUT") {
      const release = parsePublication(JSON.parse(body.toString()));
      store(release);
      published.push(`${name}@${release.manifest.version}`);
      return response.writeHead(201).end("{}");
    }
    lookups.push(name);
    const known = releases.get(name);
    if (!known) return response.writeHead(404).end('{"error":"Not found"}');
    if (file) return response.end(known.find(({ manifest }) => file === `${manifest.version}.tgz`)?.tarball);
    return response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify(packument(url, name, known)));
  });

  const home = testdir({ npmrc: `${url.replace("http:", "")}/:_authToken=none\n` });
  const env = {
    npm_config_registry: url,
    npm_config_userconfig: join(home, "npmrc"),
    npm_config_cache: join(home, "cache"),
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_update_notifier: "false",
  };
  const npm = async (cwd: string, ...args: string[]): Promise<string> =>
    (await run("npm", args, { cwd, env: { PATH: process.env.PATH, HOME: home, ...env }, maxBuffer: 2 ** 28 })).stdout;

  const added = new Set<string>();
  const add = async (...directories: string[]): Promise<void> => {
    if (directories.length === 0) return;
    const packed: { filename: string }[] = JSON.parse(
      await npm(home, "pack", "--json", "--ignore-scripts", ...directories),
    );
    directories.forEach((directory, index) => {
      added.add(directory);
      // fallow-ignore-next-line security-sink -- The folder is one that the test names.
      const manifest: Manifest = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
      // fallow-ignore-next-line security-sink -- The name comes from `npm pack`.
      store({ manifest, tarball: readFileSync(join(home, packed[index]?.filename ?? "")) });
    });
  };
  const addWorkspace = (name: string): Promise<void> =>
    add(...runtimeClosure(name).filter((directory) => !added.has(directory)));
  return { url, env, published, lookups, add, addWorkspace };
}

function parsePublication({ versions, _attachments }: Publication): Release {
  const [manifest] = Object.values(versions);
  const [attachment] = Object.values(_attachments);
  if (!manifest || !attachment) throw new Error("The publication holds no version or no tarball.");
  return { manifest, tarball: Buffer.from(attachment.data, "base64") };
}

function packument(origin: string, name: string, releases: Release[]): object {
  const versions = releases.map(({ manifest, tarball }) => {
    const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
    return [
      manifest.version,
      { ...manifest, dist: { tarball: `${origin}/${name}/-/${manifest.version}.tgz`, integrity } },
    ];
  });
  return { name, "dist-tags": { latest: releases.at(-1)?.manifest.version }, versions: Object.fromEntries(versions) };
}

/** The folders of a package and of every installed package that it needs at run time, peers apart. */
function runtimeClosure(name: string): string[] {
  const locate = (dependency: string, from: string): string | undefined => {
    const candidate = join(from, "node_modules", dependency);
    if (existsSync(candidate)) return realpathSync(candidate);
    return from === REPO_ROOT ? undefined : locate(dependency, dirname(from));
  };
  const found = new Set([realpathSync(join(REPO_ROOT, "node_modules", name))]);
  for (const directory of found) {
    // fallow-ignore-next-line security-sink -- The folder is an installed package of this checkout.
    const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
    for (const dependency of Object.keys({ ...dependencies, ...optionalDependencies })) {
      const installed = locate(dependency, directory);
      if (installed) found.add(installed);
    }
  }
  return [...found];
}
