// Installs the packages in every supported way on every supported host, uses them, and prints what passed.
import { execFileSync } from "node:child_process";
import { assertStoryEndedWell } from "../demo/outcome.ts";
import { runStory } from "../demo/story.ts";
import { CURRENT_HOST, cleanUp, type Host, oldestHost } from "../testkit/index.ts";
import { CHECKOUT_ROUTE, certifyRoute, type Route, startRoutes } from "./routes.ts";
import { BUN_VERSION, standaloneHost } from "./standalone.ts";
import { WINDOWS_JOBS } from "./windows-jobs.ts";
import { createWindows, WINDOWS_NODE_VERSION } from "./wine.ts";

const PARTS: Record<string, () => Promise<void>> = {
  installs: async () => certifyHosts([CURRENT_HOST, oldestHost(), standaloneHost()], await startRoutes()),
  checkout: () => certifyHosts([CURRENT_HOST], [CHECKOUT_ROUTE]),
  standalone: () => certifyHosts([standaloneHost()], [CHECKOUT_ROUTE]),
  windows: certifyWindows,
};

async function certifyHosts(hosts: Host[], routes: Route[]): Promise<void> {
  printHeading("Install, main job, `pi remove`", hosts.map(describeHost));
  for (const route of routes) {
    await printRow(
      route.name,
      hosts.map((host) => certifyRoute(host, route)),
    );
  }
  await printRow(
    "The demo's task",
    hosts.map(async (host) => assertStoryEndedWell(await runStory({ host }))),
  );
}

async function certifyWindows(): Promise<void> {
  const windows = createWindows();
  printHeading("Windows builds under Wine", [`Node ${WINDOWS_NODE_VERSION}`]);
  for (const [name, job] of Object.entries(WINDOWS_JOBS)) await printRow(name, [job(windows)]);
}

function describeHost({ node, cli, command }: Host): string {
  const version = (program: string, ...args: string[]): string =>
    execFileSync(program, [...args, "--version"], { encoding: "utf8" }).trim();
  if (command) return `Pi ${version(...command)}, standalone (Bun ${BUN_VERSION})`;
  return `Pi ${version(node, cli)}, Node ${version(node).slice(1)}`;
}

function printHeading(title: string, columns: string[]): void {
  console.log(`\n| ${title} | ${columns.join(" | ")} |\n|---|${"---|".repeat(columns.length)}`);
}

async function printRow(name: string, checks: Promise<void>[]): Promise<void> {
  const results = await Promise.allSettled(checks);
  const cells = results.map(({ status }) => (status === "fulfilled" ? "passed" : "FAILED"));
  console.log(`| ${name} | ${cells.join(" | ")} |`);
  for (const result of results.filter((settled) => settled.status === "rejected")) {
    console.error(result.reason);
    process.exitCode = 1;
  }
}

const names = process.argv.length > 2 ? process.argv.slice(2) : ["installs", "windows"];
try {
  const parts = names.map((name) => {
    const part = PARTS[name];
    if (!part) throw new Error(`There is no part "${name}". Choose from ${Object.keys(PARTS).join(", ")}.`);
    return part;
  });
  for (const part of parts) await part();
} finally {
  await cleanUp();
}
