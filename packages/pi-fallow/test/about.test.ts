import { hash } from "node:crypto";
import { cpSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  needs,
  onCleanUp,
  packageDirectory,
  startRegistry,
  startTerminal,
  testdir,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { latestRelease } from "../src/about/release.ts";
import { withEnvironment } from "./support/in-process.ts";

const OURS = "git+https://code.example.invalid/team/workbench.git";
const PUBLISHED = "git@code.example.invalid:team/workbench";

// A copy of the package where npm would install it. Its path is the same in every run, since Pi caches compiled source by path.
const modules = join(tmpdir(), `pi-wb-installed-${hash("sha1", import.meta.dirname).slice(0, 12)}`, "node_modules");
const folder = join(modules, "pi-fallow");
const remove = () => rmSync(dirname(modules), { recursive: true, force: true });
remove();
onCleanUp(remove);
cpSync(join(packageDirectory("pi-fallow"), "src"), join(folder, "src"), { recursive: true });
symlinkSync(packageDirectory("core"), join(modules, "pi-workbench-core"));
symlinkSync(dirname(fileURLToPath(import.meta.resolve("js-tokens"))), join(modules, "js-tokens"));

/** The copy with a repository in its manifest, and a registry whose latest version is 9.0.0. */
async function installed({ env = {} }) {
  const manifest = JSON.parse(readFileSync(join(packageDirectory("pi-fallow"), "package.json"), "utf8"));
  writeFiles(folder, { "package.json": JSON.stringify({ ...manifest, repository: { url: OURS } }) });
  const registry = await startRegistry();
  await registry.add(
    testdir({ "package.json": JSON.stringify({ name: "pi-fallow", version: "9.0.0", repository: PUBLISHED }) }),
  );
  return { registry, options: { extensions: [folder], env: { ...registry.env, ...env } } };
}

const ONLINE = join(import.meta.dirname, "fixtures/online.ts");

test.each([
  ["another author's package", "code.example.invalid/team/other", "0", /from another repository/, 1],
  ["a copy that names no repository", "", "0", /names no repository/, 0],
  ["offline", "code.example.invalid/team/workbench", "1", /Pi is offline/, 0],
])("no latest version is claimed: %s", async (_name, repository, PI_OFFLINE, reason, lookups) => {
  const { registry } = await installed({});
  const copy = { name: "pi-fallow", version: "0.1.0", folder, fromNpm: true, repository };
  const withoutNpm = Object.fromEntries(
    Object.keys(process.env).flatMap((name) => (/^npm_/i.test(name) ? [[name, undefined]] : [])),
  );
  const latest = await withEnvironment({ ...withoutNpm, ...registry.env, PI_OFFLINE }, () =>
    latestRelease(copy, new AbortController().signal),
  );
  expect(latest).toEqual({ status: "unknown", reason: expect.stringMatching(reason) });
  expect(registry.lookups).toHaveLength(lookups);
});

describe("the update notice", needs("tmux"), () => {
  test.each([
    ["appears once in a run", {}, 1],
    ["can be turned off", { PI_FALLOW_DISABLE_UPDATE_NOTICE: "1" }, 0],
  ])("%s", async (_name, env, notices) => {
    const { registry, options } = await installed({ env });
    const pi = await startTerminal({ ...options, extensions: [ONLINE, ...options.extensions] });
    if (notices) await pi.waitFor(/pi-fallow 9\.0\.0 is available.*pi update npm:pi-fallow/);
    await pi.submit("/new");
    await pi.waitFor("New session started");
    // Its look-up starts after any that the notice made.
    await pi.submit("/fallow about");
    const screen = await pi.waitFor("Fallow's manual");
    expect(screen).toMatch(/Latest version: 9\.0\.0 \(newer\)\n To update: pi update npm:pi-fallow/);
    expect(screen).toContain("Source: https://code.example.invalid/team/workbench\n");
    expect(screen).not.toContain("is available");
    expect(registry.lookups).toHaveLength(notices + 1);
    await pi.close();
  });
});
