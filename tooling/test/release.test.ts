import { execFile } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { publint } from "publint";
import { describe, expect, it } from "vitest";
import {
  commitFiles,
  git,
  PACKAGES,
  packageDirectory,
  REPO_ROOT,
  startRegistry,
  testdir,
  testRepo,
} from "../testkit/index.ts";

const run = promisify(execFile);
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

const NAMES = ["core", ...PACKAGES];
const tarballs = testdir();
const packing = await run("npm", ["pack", "--json", ...NAMES.map(packageDirectory)], { cwd: tarballs });
const packed = JSON.parse(packing.stdout);

describe.each(NAMES)("the tarball of %s", (name) => {
  const cwd = packageDirectory(name);

  it("holds what runs, the manual and the licence, and passes publint", async () => {
    const { files, filename } = packed[NAMES.indexOf(name)];
    const others = files
      .map(({ path }) => path)
      .filter((path) => !/^(?:src\/.*\.ts|(?:skills|docs)\/.*\.md)$/.test(path));
    expect(others.sort()).toEqual(["LICENSE", "README.md", "package.json"]);
    const tarball = new Uint8Array(readFileSync(join(tarballs, filename))).buffer;
    const { messages } = await publint({ pack: { tarball }, strict: true, level: "error" });
    expect(messages).toEqual([]);
  });

  it("takes the host as a peer, and runs no install script", () => {
    const { keywords = [], dependencies, peerDependencies, scripts } = manifestIn(cwd);
    expect(keywords.includes("pi-package")).toBe(name !== "core");
    expect(new Set(Object.values(peerDependencies))).toEqual(new Set(["*"]));
    expect(
      Object.keys(dependencies).filter((dependency) => /^@earendil|^typebox$|^pi-(?!workbench-core)/.test(dependency)),
    ).toEqual([]);
    expect(Object.keys(scripts).sort()).toEqual(["pretest", "test"]);
  });
});

it("versions packages apart, bumps core's dependants, and publishes core first", async () => {
  const registry = await startRegistry();
  const cwd = testRepo({ ".gitignore": "node_modules\n" });
  for (const path of [
    "package.json",
    "package-lock.json",
    "tooling/package.json",
    ".changeset/config.json",
    "packages",
  ]) {
    cpSync(join(REPO_ROOT, path), join(cwd, path), {
      recursive: true,
      filter: (source) => !/\/(?:node_modules|test)$/.test(source),
    });
  }
  symlinkSync(join(REPO_ROOT, "node_modules"), join(cwd, "node_modules"));
  const changeset = async (command) =>
    run(join(REPO_ROOT, "node_modules/.bin/changeset"), [command], { cwd, env: { ...process.env, ...registry.env } });
  const release = async (name, bump) => {
    commitFiles(cwd, { ".changeset/change.md": `---\n"${name}": ${bump}\n---\n\nA change.\n` });
    await changeset("version");
    commitFiles(cwd, {});
    await changeset("publish");
    return registry.published.splice(0);
  };

  const published = await release("pi-workbench-core", "major");
  const core = manifestIn(join(cwd, "packages/core")).version;
  expect(published[0]).toBe(`pi-workbench-core@${core}`);
  for (const name of PACKAGES) {
    const { version, dependencies } = manifestIn(join(cwd, "packages", name));
    expect(version).not.toBe(manifestIn(packageDirectory(name)).version);
    expect(dependencies["pi-workbench-core"]).toBe(`^${core}`);
    expect(published).toContain(`${name}@${version}`);
  }
  expect(git(cwd, "tag").split("\n").sort()).toEqual(published.sort());
  expect(await release("pi-plan", "patch")).toEqual([expect.stringMatching(/^pi-plan@/)]);
});
