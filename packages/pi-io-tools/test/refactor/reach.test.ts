import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { commitFiles, testRepo } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { bench, failure } from "../harness.ts";
import { scene } from "./scene.ts";

function withSubmodule() {
  const cwd = testRepo({ "a.js": "export function foo() {}\n" });
  execFileSync(
    "git",
    ["-c", "protocol.file.allow=always", "submodule", "-q", "add", testRepo({ "old.js": "foo();\n" }), "my lib"],
    { cwd },
  );
  commitFiles(cwd, { "b.js": "\n" });
  return cwd;
}

test("a rename follows uses into a nested repository", async () => {
  const cwd = testRepo();
  const { apply, now, fill } = scene(
    { "a.js": "export function §() {}\n", "inner/b.js": "import { § } from '../a.js';\n§();\n" },
    { cwd },
  );
  execFileSync("git", ["init", "-q"], { cwd: join(cwd, "inner") });
  await apply();
  expect(now()).toEqual(fill("bar"));
});

test("a rename in a submodule reaches the repository that holds it", async () => {
  const { apply, now, fill } = scene(
    {
      "my lib/c.js": "export function §() {}\n",
      "my lib/old.js": "\n",
      "b.js": "import { § } from './my lib/c.js';\n§();\n",
    },
    { cwd: withSubmodule() },
  );
  await apply();
  expect(now()).toEqual(fill("bar"));
});

test("the file set covers a submodule's files", async () => {
  const tools = bench({ "my lib/new.js": "foo();\n" }, { cwd: withSubmodule() });
  const filesFor = async (options) => (await tools.search("foo()", options)).match(/(?<=^== ).*/gm);
  expect(await filesFor({})).toEqual(["my lib/new.js", "my lib/old.js"]);
  expect(await filesFor({ others: false })).toEqual(["my lib/old.js"]);
  expect(await filesFor({ cached: false })).toEqual(["my lib/new.js"]);
});

test.each([
  ["bin/tool", "#!/usr/bin/env node\nrequire('../a.js').foo();\n"],
  ["index.html", "<p>foo</p>\n<script type=module>import { foo } from './a.js';</script>\n"],
  ["index.html", "<p>foo</p>\n<button onclick='foo()'>\n"],
  ["card.component.html", '<p>foo</p>\n<b (click)="foo()">\n'],
  ["card.component.html", "<p>foo</p>\n{{ foo() }}\n"],
])("a use in %s blocks: %j", async (path, text) => {
  const { apply } = scene({ "a.js": "export function §() {}\n", [path]: text });
  expect(await failure(apply())).toMatch(new RegExp(`${path} holds the name[\\s\\S]*\\n2:`));
});

test("prose in a page and scripts in other languages do not block", async () => {
  const { apply, now, fill } = scene({
    "a.js": "export function §() {}\n",
    "index.html": '<script>go()</script><p class="foo">foo</p>\n',
    "bin/tool": "#!/bin/sh\nfoo\n",
    LICENSE: "foo\n",
  });
  await apply();
  expect(now()).toEqual(fill("bar"));
});

test("a Python script without an extension and an entry point block", async () => {
  const { apply } = scene({
    "m.py": "def §(): ...\n",
    "bin/tool": "#!/usr/bin/env python3\nfrom m import foo\n",
    "pyproject.toml": '[project]\nname = "foo"\n[project.scripts]\ntool = "m:foo"\n',
  });
  expect(await failure(apply())).toMatch(/bin\/tool holds the name[\s\S]*pyproject.toml holds the name[\s\S]*\n4:/);
});
