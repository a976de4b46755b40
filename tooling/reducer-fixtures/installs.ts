import { join } from "node:path";
import { type Files, type Registry, testdir } from "../testkit/index.ts";
import { manyFiles, type Scenario, type Tool, times } from "./scenario.ts";

const LIBRARIES = times(100, (n) => `library-${n}`);

/** Fills the loopback registry with small packages, some of which fail in their install scripts. */
export async function installTools(registry: Registry): Promise<Tool[]> {
  const scripts = {
    "bad-build": "echo 'addon.c:7: error: missing header zlib.h' >&2; exit 1",
    "bad-binary": "kill -SEGV $$",
    "slow-build": "sleep 600",
  };
  const manifests = [
    ...LIBRARIES.map((name) => ({
      name,
      deprecated: "This version is no longer maintained; move to the next major version.",
    })),
    ...Object.entries(scripts).map(([name, postinstall]) => ({ name, scripts: { postinstall } })),
  ];
  const folder = testdir(
    manyFiles(manifests.length, (n) => [`${n}/package.json`, JSON.stringify({ version: "1.0.0", ...manifests[n] })]),
  );
  await registry.add(...times(manifests.length, (n) => join(folder, String(n))));

  const project = (...extra: string[]): Files => ({
    "package.json": JSON.stringify({
      name: "shop",
      dependencies: Object.fromEntries([...LIBRARIES, ...extra].map((name) => [name, "1.0.0"])),
      allowScripts: Object.fromEntries(Object.keys(scripts).map((name) => [name, true])),
    }),
    "pnpm-workspace.yaml": "dangerouslyAllowAllBuilds: true\nminimumReleaseAge: 0\nupdateNotifier: false\n",
  });
  const scenarios = (command: string, done: string): Scenario[] => [
    { name: "passing", files: project(), command, facts: [done] },
    { name: "failing", files: project("bad-build"), command, facts: ["bad-build", "missing header zlib.h"] },
    { name: "load-error", files: project("not-published"), command, facts: ["not-published", "404"] },
    { name: "crashing", files: project("bad-binary"), command, facts: ["bad-binary"] },
    { name: "interrupted", files: project("slow-build"), command, timeout: 15, facts: [] },
  ];
  return [
    {
      name: "npm",
      versionCommand: "npm --version",
      colourFlag: "--color=always",
      env: registry.env,
      scenarios: scenarios("npm install {colour}", "added 100 packages"),
    },
    {
      name: "pnpm",
      versionCommand: "pnpm --version",
      colourFlag: "--color=always",
      env: { ...registry.env, pnpm_config_registry: registry.url },
      scenarios: scenarios(`pnpm install {colour} --registry=${registry.url}`, "+100"),
    },
  ];
}
