import assert from "node:assert/strict";
import { captureTree } from "../../../packages/core/src/git/index.ts";
import { probeSandbox, runInView, type ViewRequest } from "../../../packages/core/src/sandbox/index.ts";
import { runVerification, shellVerification, type Verification } from "../../../packages/core/src/verify/index.ts";
import { type Files, git, testdir, testRepo, writeFiles } from "../../testkit/index.ts";
import { compare, type Suite, type Trial, timed } from "../measure.ts";

const FILES_PER_PACKAGE = 15;
const PACKAGES = 1000;
const LOADED_PACKAGES = 100;

// Like a real test runner, it loads a part of the dependencies, and computes for the rest of its second.
const TEST = `
for (let index = 0; index < ${LOADED_PACKAGES}; index++) require("dep" + index);
let digest = "";
while (process.cpuUsage().user < 900_000) digest = require("node:crypto").hash("sha256", digest);
require("node:assert").equal(require("./src/m0/f0.js"), "changed");
`;

function dependencies(packages: number): Files {
  const files: Files = {};
  for (let index = 0; index < packages * FILES_PER_PACKAGE; index++) {
    const part = index % FILES_PER_PACKAGE;
    const path = `node_modules/dep${Math.floor(index / FILES_PER_PACKAGE)}/${part === 0 ? "index" : part}.js`;
    files[path] = part < FILES_PER_PACKAGE - 1 ? `module.exports = require("./${part + 1}.js");\n` : "";
  }
  return files;
}

/** A view as a proof asks for one: a snapshot with an uncommitted change, and a test laid on top. */
async function project(packages: number, sources: number): Promise<Omit<ViewRequest, "command">> {
  const names = Array.from({ length: sources }, (_, index) => `src/m${Math.floor(index / 20)}/f${index % 20}.js`);
  const root = testRepo({ ".gitignore": "node_modules\n", ...Object.fromEntries(names.map((name) => [name, name])) });
  writeFiles(root, { ...dependencies(packages), "src/m0/f0.js": 'module.exports = "changed";', "test.js": TEST });
  git(root, "status");
  const tree = await captureTree(root, testdir(), { content: "as-committed" });
  return { root, tree, files: [{ path: "proof.js", content: TEST }] };
}

function passing(run: () => Promise<Verification>): Trial {
  return timed(async () => {
    const { passed, summary, output } = await run();
    assert(passed, `${summary}\n${output}`);
  });
}

const suite: Suite = async function* () {
  const probe = await probeSandbox();
  if (!probe.available) throw new Error(probe.reason);

  const large = await project(PACKAGES, 3000);
  const command = "node test.js";
  yield await compare({
    work: "A test of about a second in a view, with 15,000 files of dependencies, against the same in place",
    ours: passing(() => runInView({ ...large, command })),
    baseline: passing(() => runVerification(shellVerification(command, large.root))),
    atMost: 1.2,
  });

  const small = await project(PACKAGES / 10, 300);
  yield await compare({
    work: "Preparing a view of 3,000 sources and 15,000 files of dependencies, against a tenth of each",
    ours: passing(() => runInView({ ...large, command: "true" })),
    baseline: passing(() => runInView({ ...small, command: "true" })),
    atMost: 2,
  });
};

export default suite;
