import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import {
  hasTerminal,
  packageDirectory,
  runPi,
  startRegistry,
  startTerminal,
  testdir,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";

const OURS = "git+https://code.example.invalid/team/workbench.git";

// A copy of the package where npm would install it. One serves every test, since Pi compiles each copy anew.
const modules = join(testdir(), "node_modules");
const folder = join(modules, "pi-fallow");
cpSync(join(packageDirectory("pi-fallow"), "src"), join(folder, "src"), { recursive: true });
symlinkSync(packageDirectory("core"), join(modules, "pi-workbench-core"));

/** The copy with this manifest, and a registry whose latest version is 9.0.0. */
async function installed({ repository = OURS, published = "git@code.example.invalid:team/workbench", env = {} }) {
  const manifest = JSON.parse(readFileSync(join(packageDirectory("pi-fallow"), "package.json"), "utf8"));
  writeFiles(folder, { "package.json": JSON.stringify({ ...manifest, repository: { url: repository } }) });
  const registry = await startRegistry();
  await registry.add(
    testdir({ "package.json": JSON.stringify({ name: "pi-fallow", version: "9.0.0", repository: published }) }),
  );
  return { registry, options: { extensions: [folder], env: { ...registry.env, ...env } } };
}

const ONLINE = join(import.meta.dirname, "fixtures/online.ts");

test.each([
  [
    "our own release",
    {},
    true,
    /Latest version: 9\.0\.0 \(newer\)\nTo update: pi update npm:pi-fallow[\s\S]*Source: https:\/\/code\.example\.invalid\/team\/workbench\n/,
    1,
  ],
  ["another author's package", { published: "github:someone/else" }, true, /from another repository/, 1],
  ["a copy that names no repository", { repository: "" }, true, /names no repository/, 0],
  ["offline", {}, false, /Pi is offline/, 0],
])("about: %s", async (_name, setting, online, expected, lookups) => {
  const { registry, options } = await installed(setting);
  const { stdout } = await runPi({
    ...options,
    extensions: [...(online ? [ONLINE] : []), ...options.extensions],
    mode: "print",
    prompt: "/fallow about",
  });
  expect(stdout).toMatch(expected);
  expect(registry.lookups).toHaveLength(lookups);
});

describe.skipIf(!hasTerminal())("the update notice (needs tmux)", () => {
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
    expect(await pi.waitFor("Latest version: 9.0.0")).not.toContain("is available");
    expect(registry.lookups).toHaveLength(notices + 1);
    await pi.close();
  });
});
