import { execSync } from "node:child_process";
import { hash } from "node:crypto";
import { globSync, readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  answerReviewer,
  createSandbox,
  isRunning,
  messageText,
  needs,
  QUIET_ENV,
  reviewerOf,
  submitVerdict,
  TOOLCHAIN_ENV,
  testRepo,
  waitUntil,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { run, startSession, turnOf } from "../helpers.ts";

const sourcesWith = (rate) => ({
  "packages/tax/index.js": `exports.rate = ${rate};\n`,
  "python/src/tax.py": `RATE = ${rate}\n`,
  "go/tax.go": `package tax\n\nconst Rate = ${rate}\n`,
  "rust/src/lib.rs": `pub const RATE: u8 = ${rate};\n`,
});

const testOf = (path, content, command) => ({ files: [{ path, content }], command });
const TESTS = [
  testOf("packages/shop/test.js", 'require("assert").equal(require("tax").rate, 1);', "npm test -w shop"),
  testOf("python/test_tax.py", "import tax\nassert tax.RATE == 1\n", "python/.venv/bin/python python/test_tax.py"),
  testOf(
    "go/tax_test.go",
    'package tax\n\nimport "testing"\n\nfunc TestRate(t *testing.T) {\n\tif Rate != 1 {\n\t\tt.Fail()\n\t}\n}\n',
    "cd go && go test -vet=off",
  ),
  testOf(
    "rust/tests/rate.rs",
    "#[test]\nfn rate() { assert_eq!(tax::RATE, 1); }\n",
    "cd rust && cargo test --test rate",
  ),
];

/** Four projects with one changed constant each. The links and the build lead to the change, and must not for the base. */
function installedProjects() {
  const cwd = testRepo({
    ".gitignore": "node_modules\n.venv\n__pycache__\ntarget\n*lock*\n",
    "package.json": '{"workspaces":["packages/*"]}',
    "packages/tax/package.json": '{"name":"tax"}',
    "packages/shop/package.json": '{"name":"shop","scripts":{"test":"node test.js"}}',
    "go/go.mod": "module tax\n",
    "rust/Cargo.toml": '[package]\nname = "tax"\nedition = "2021"\n',
    ...sourcesWith(1),
  });
  writeFiles(cwd, sourcesWith(2));
  const shell = (line) =>
    execSync(line, { cwd, env: { ...process.env, ...QUIET_ENV, ...TOOLCHAIN_ENV }, stdio: "pipe" });
  shell("npm install --offline --no-audit && python3 -m venv --without-pip python/.venv && cd rust && cargo build");
  const [sitePackages] = globSync(join(cwd, "python/.venv/lib/*/site-packages"));
  writeFiles(sitePackages, { "__editable__.tax.pth": `${cwd}/python/src\n` });
  return cwd;
}

/** Every file's bytes: the ignored ones, the index and the refs too. */
function contentsOf(root) {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [path, hash("sha1", readFileSync(path))]));
}

async function isAlive(name) {
  const pids = readdirSync("/proc").filter(Number);
  const names = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/comm`, "utf8").catch(() => "")));
  return pids.some((pid, index) => names[index].trim() === name && isRunning(Number(pid)));
}

it(
  "proves in npm workspaces, an editable install, Go and Rust, and no ending of a run changes a byte",
  needs("bwrap", "python3", "go", "cargo"),
  async () => {
    const cwd = installedProjects();
    const before = contentsOf(cwd);
    // Nothing else leaves a view, so a process's name tells that the damage is done.
    const name = `wb-${process.pid}`;
    const wreck = `git commit -qam wreck; git tag wreck; rm -r go; exec node -e 'process.title = "${name}"; setInterval(() => {}, 1000)'`;
    let attempts = [{ files: [], command: wreck }];
    const script = (request) => {
      if (reviewerOf(request).role === "finder")
        return answerReviewer(request, { findings: [{ file: "go/tax.go", line: 3 }] });
      const args = attempts[turnOf(request)];
      return args ? { tool: "run_reproduction", args } : submitVerdict("confirmed");
    };
    const sandbox = await createSandbox({ cwd, script });
    const pi = await startSession({ sandbox });
    const stops = [() => pi.send({ type: "prompt", message: "/code-review --cancel" }), () => pi.child.kill("SIGKILL")];
    for (const stop of stops) {
      const reviewing = pi.command("/code-review low --prove").catch(() => {});
      await waitUntil(() => isAlive(name));
      await stop();
      await reviewing;
      await waitUntil(async () => !(await isAlive(name)));
      expect(contentsOf(cwd)).toEqual(before);
    }

    attempts = TESTS;
    const { requests, text } = await run("/code-review low --prove", { sandbox });
    const results = requests.at(-1).messages.filter(({ role }) => role === "tool");
    expect(results.map(messageText)).toEqual(
      ["AssertionError", "AssertionError", "FAIL: TestRate", "left: 2"].map((failure) =>
        expect.stringMatching(new RegExp(`^reproduced: .* passes on the base.*${failure}`, "s")),
      ),
    );
    expect(text).toMatch(/^Review: 1 finding, 1 blocking, 1 reproduced/);
    expect(contentsOf(cwd)).toEqual(before);
  },
);
