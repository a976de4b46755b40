// Installs the packages in every supported way on every supported host, uses them, and prints what passed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  CURRENT_HOST,
  cleanUp,
  type Host,
  oldestHost,
  PACKAGES,
  type PackageName,
  packageDirectory,
  startRegistry,
} from "../testkit/index.ts";
import { serveCheckout } from "./git-server.ts";
import { createInstallation, MAIN_JOBS } from "./jobs.ts";

interface Route {
  name: string;
  sources: string[];
  packages: readonly PackageName[];
  env?: NodeJS.ProcessEnv;
}

async function certify(host: Host, { sources, packages, env }: Route): Promise<void> {
  const installation = await createInstallation({ host, env });
  const offeredTools = async (): Promise<unknown> => (await installation.use({})).requests.at(-1)?.tools;
  const before = await offeredTools();
  for (const source of sources) await installation.manage("install", source);
  for (const name of packages) await MAIN_JOBS[name](installation);
  for (const source of sources) await installation.manage("remove", source);
  assert.doesNotMatch((await installation.manage("list")).stdout, /pi-(?:io|fallow|review|plan|repo|workbench)/);
  assert.deepEqual(await offeredTools(), before);
}

function describeHost({ node, cli }: Host): string {
  const version = (...args: string[]): string =>
    execFileSync(node, [...args, "--version"], { encoding: "utf8" }).trim();
  return `Pi ${version(cli)}, Node ${version().slice(1)}`;
}

try {
  const registry = await startRegistry();
  for (const name of PACKAGES) await registry.addWorkspace(name);
  // A git install follows the lockfile, whose checksums are those of the real tarballs, so it needs the user's own registry.
  const usersNpm = Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /^npm_config_(?:userconfig|globalconfig|cache|registry)$|_proxy$|^NODE_EXTRA_CA_CERTS$/i.test(name),
    ),
  );
  const routes: Route[] = [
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

  const hosts = [CURRENT_HOST, oldestHost()];
  console.log(`| Install, main job, \`pi remove\` | ${hosts.map(describeHost).join(" | ")} |\n|---|---|---|`);
  for (const route of routes) {
    const results = await Promise.allSettled(hosts.map((host) => certify(host, route)));
    console.log(
      `| ${route.name} | ${results.map(({ status }) => (status === "fulfilled" ? "passed" : "FAILED")).join(" | ")} |`,
    );
    for (const result of results.filter((settled) => settled.status === "rejected")) {
      console.error(result.reason);
      process.exitCode = 1;
    }
  }
} finally {
  await cleanUp();
}
