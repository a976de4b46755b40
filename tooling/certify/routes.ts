import assert from "node:assert/strict";
import { type Host, PACKAGES, type PackageName, packageDirectory, REPO_ROOT, startRegistry } from "../testkit/index.ts";
import { serveCheckout } from "./git-server.ts";
import { createInstallation, MAIN_JOBS } from "./jobs.ts";

/** One way to install packages. */
export interface Route {
  name: string;
  sources: string[];
  packages: readonly PackageName[];
  env?: NodeJS.ProcessEnv;
}

export const CHECKOUT_ROUTE: Route = { name: "The checkout, all five", sources: [REPO_ROOT], packages: PACKAGES };

/** Installs, does each package's main job, removes, and expects Pi to be as it was. */
export async function certifyRoute(host: Host, { sources, packages, env }: Route): Promise<void> {
  const installation = await createInstallation({ host, env });
  const offeredTools = async (): Promise<unknown> => (await installation.use({})).requests.at(-1)?.tools;
  const before = await offeredTools();
  for (const source of sources) await installation.manage("install", source);
  for (const name of packages) await MAIN_JOBS[name](installation);
  const { stdout } = await installation.use({ prompt: "/workbench" });
  assert.deepEqual(stdout.match(/^pi-workbench: \d/gm), [`pi-workbench: ${packages.length}`]);
  for (const source of sources) await installation.manage("remove", source);
  assert.doesNotMatch((await installation.manage("list")).stdout, /pi-(?:io|fallow|review|plan|repo|workbench)/);
  assert.deepEqual(await offeredTools(), before);
}

export async function startRoutes(): Promise<Route[]> {
  const registry = await startRegistry();
  for (const name of PACKAGES) await registry.addWorkspace(name);
  // A git install follows the lockfile, whose checksums are those of the real tarballs, so it needs the user's own registry.
  const usersNpm = Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /^npm_config_(?:userconfig|globalconfig|cache|registry)$|_proxy$|^NODE_EXTRA_CA_CERTS$/i.test(name),
    ),
  );
  return [
    ...PACKAGES.map((name) => ({
      name: `\`npm:${name}\` alone`,
      sources: [`npm:${name}`],
      packages: [name],
      env: registry.env,
    })),
    {
      name: "All five from npm",
      sources: PACKAGES.map((name) => `npm:${name}`),
      packages: PACKAGES,
      env: registry.env,
    },
    { name: "`git:`, all five", sources: [`git:${await serveCheckout()}`], packages: PACKAGES, env: usersNpm },
    ...PACKAGES.map((name) => ({
      name: `\`./packages/${name}\` alone`,
      sources: [packageDirectory(name)],
      packages: [name],
    })),
  ];
}
