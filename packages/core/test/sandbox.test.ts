import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  existsSync,
  globSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { captureTree } from "pi-workbench-core/git";
import {
  askForPlainCopy,
  probeSandbox,
  runInView,
  VIEW_NOTICE,
  ViewError,
  viewCommand,
} from "pi-workbench-core/sandbox";
import {
  git,
  needs,
  onCleanUp,
  serve,
  startRpc,
  TOOLCHAIN_ENV,
  testdir,
  testRepo,
  waitUntil,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";

let agentDirectory: string;
beforeEach(() => {
  agentDirectory = testdir({ "auth.json": "PRIVATE", "bin/tool": "a program" });
  vi.stubEnv("PI_CODING_AGENT_DIR", agentDirectory);
});
afterEach(() => void vi.unstubAllEnvs());

/** Every byte, mode and time under a folder, those of .git too. */
function stateOf(root: string) {
  return readdirSync(root, { recursive: true }).map((name) => {
    const path = join(root, String(name));
    const stats = lstatSync(path);
    return [name, stats.mode, stats.mtimeMs, stats.isFile() ? readFileSync(path, "base64") : ""];
  });
}

/** A folder outside the temporary directory, which a view treats differently. */
function plainFolder(files = {}): string {
  const folder = mkdtempSync(join(userInfo().homedir, ".pi-wb-"));
  onCleanUp(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

const outputOf = async (request) => (await runInView(request)).output;
const head = (root) => ({ root, tree: "HEAD" });
const snapshotOf = (root) => captureTree(root, testdir(), { content: "as-committed" });
const LIST = "find . -name .git -prune -o -type f -print | LC_ALL=C sort | xargs -d '\\n' grep -H ''";

describe.each([
  ["a view", {}],
  ["a plain copy", { plainCopy: true }],
])("%s", (_name, how) => {
  const options = "plainCopy" in how ? {} : needs("bwrap");

  it("shows any snapshot with the ignored files, and leaves the repository as it was", options, async () => {
    const root = testRepo({
      ".gitignore": "dist",
      "ä b.txt": "base",
      gone: "base",
      "was/folder": "base",
      file: "base",
    });
    for (const path of ["gone", "was", "file"]) rmSync(join(root, path), { recursive: true });
    writeFiles(root, { "ä b.txt": "change", "new/deep/x": "change", was: "change", "file/y": "change" });
    writeFiles(root, { "dist/out": "ignored" });
    git(root, "add", "new");
    const change = await snapshotOf(root);
    writeFiles(root, { "ä b.txt": "later", later: "later", "node_modules/dep": "installed" });
    const before = stateOf(root);

    const command = `${LIST}; test -d new || echo no-folder; echo x > dist/out; rm -rf "${root}/node_modules" ä*; git add -A 2>&-`;
    const [onBase, onChange] = await Promise.all(
      [head(root), change].map((tree) => outputOf({ root, tree, command, ...how })),
    );
    const always = ["./.gitignore:dist", "./dist/out:ignored", "./node_modules/dep:installed"];
    const base = ["./file:base", "./gone:base", "./was/folder:base", "./ä b.txt:base", "no-folder"];
    const changed = ["./file/y:change", "./new/deep/x:change", "./was:change", "./ä b.txt:change"];
    expect(onBase.split("\n").sort()).toEqual([...always, ...base].sort());
    expect(onChange.split("\n").sort()).toEqual([...always, ...changed].sort());
    expect(stateOf(root)).toEqual(before);
  });

  it("lays files and a fix on top, keeping modes and line endings", options, async () => {
    const root = testRepo({ "run.sh": "#!/bin/sh\necho old\n", "crlf.txt": "\uFEFFé\r\nb\r\n" });
    chmodSync(join(root, "run.sh"), 0o755);
    const files = [{ path: "t/new.txt", content: "laid\n" }];
    const edits = [
      { path: "run.sh", oldText: "old", newText: "'$&'" },
      { path: join(root, "crlf.txt"), oldText: "é\nb", newText: "c\nd" },
    ];
    const command = "cat new.txt; ../run.sh; cat ../crlf.txt; pwd";
    expect(await outputOf({ root, cwd: join(root, "t"), files, edits, command, ...how })).toBe(
      `laid\n$&\n\uFEFFc\r\nd\r\n${root}/t`,
    );
  });

  it("runs its own workspace packages, also through a dependency", options, async () => {
    const root = testRepo({ ".gitignore": "node_modules", "packages/a/index.js": "module.exports = 'base'" });
    writeFiles(root, { "node_modules/dep/index.js": "module.exports = require('a') + require('absolute')" });
    symlinkSync("../packages/a", join(root, "node_modules/a"));
    symlinkSync(join(root, "packages/a"), join(root, "node_modules/absolute"));
    writeFiles(root, { "packages/a/index.js": "module.exports = 'change'" });
    expect(await outputOf({ root, tree: head(root), command: `node -p "require('dep')"`, ...how })).toBe("basebase");
  });

  it("runs its own editable install, and no stale bytecode", { ...needs("python3"), ...options }, async () => {
    const root = testRepo({ ".gitignore": ".venv\n__pycache__", "code/m.py": "v = 1 + 1" });
    execFileSync("python3", ["-m", "venv", "--without-pip", ".venv"], { cwd: root });
    writeFiles(root, { [`${globSync(".venv/lib/*/site-packages", { cwd: root })[0]}/m.pth`]: `${root}/code\n` });
    const command = ".venv/bin/python -c 'import m; print(m.v)'";
    utimesSync(join(root, "code/m.py"), 1e9, 1e9);
    execFileSync("sh", ["-c", command], { cwd: root, env: { PATH: process.env.PATH } });
    writeFiles(root, { "code/m.py": "v = 1 - 1" });
    utimesSync(join(root, "code/m.py"), 1e9, 1e9);
    git(root, "commit", "--quiet", "--all", "--message", "Subtract");
    expect(String(execFileSync("sh", ["-c", command], { cwd: root }))).toBe("2\n");

    const edits = [{ path: "code/m.py", oldText: "-", newText: "*" }];
    expect(await outputOf({ root, tree: head(root), command, ...how })).toBe("0");
    expect(await outputOf({ root, tree: head(root), edits, command, ...how })).toBe("1");
  });

  it("cannot move the refs or the index of a linked worktree", options, async () => {
    const main = testRepo({ a: "a" });
    const root = join(plainFolder(), "my tree, a:b");
    git(main, "worktree", "add", "--quiet", "-b", "other", root);
    const before = stateOf(main);
    const command =
      "echo b > a; git -c user.name=a -c user.email=a@b commit -qam b; git branch made; git log -1 --format=%s";
    expect(await outputOf({ root, tree: head(root), command, ...how })).toMatch(
      "plainCopy" in how ? /not a git/ : /^b$/,
    );
    expect(stateOf(main)).toEqual(before);
  });
});

describe("the sandbox", needs("bwrap"), () => {
  it("keeps no write, wherever it goes", async () => {
    const [root, temporary, home] = [plainFolder(), testdir(), plainFolder({ ".cache/old": "cached " })];
    vi.stubEnv("HOME", home);
    const write = (folder) => `(echo x > "${folder}/new") 2>&- && printf 'wrote ' || printf 'refused '`;
    const command = [
      "cat ~/.cache/old",
      ...[root, temporary, `${home}/.cache`, home].map(write),
      "grep CapEff /proc/self/status",
    ];
    expect(await outputOf({ root, command: command.join("; ") })).toMatch(
      /^cached wrote wrote wrote refused CapEff:\s0+$/,
    );
    expect([root, temporary, `${home}/.cache`, home].filter((folder) => existsSync(join(folder, "new")))).toEqual([]);
    expect(VIEW_NOTICE).toMatch(/nothing .* was kept/);
  });

  it("reaches its own servers, and none of the user's ports or sockets", async () => {
    const [root, home] = [testdir(), plainFolder()];
    const { port } = new URL(await serve((_request, _body, response) => response.end()));
    const paths = [join(root, "s"), join(testdir(), "s"), join(home, "a b"), join(home, "first"), `\0${root}`];
    for (const path of paths) {
      const server = createServer((socket) => socket.end()).listen(path);
      await once(server, "listening");
      onCleanUp(() => server.close());
    }
    renameSync(join(home, "first"), join(home, "renamed"));
    const targets = [Number(port), ...paths.with(3, join(home, "renamed"))];
    const content = `
      import net from "node:net";
      const reaches = (target) => new Promise((done) => net.connect(target).on("connect", () => done(1)).on("error", () => done(0)));
      const own = await Promise.all([0, "own"].map((at) => new Promise((done) => { const s = net.createServer().listen(at, () => done(s.address().port ?? at)); })));
      console.log((await Promise.all([...own, ...${JSON.stringify(targets)}].map(reaches))).join(""));
      process.exit();`;
    expect(await outputOf({ root, files: [{ path: "t.mjs", content }], command: "node t.mjs" })).toBe("11000000");
    writeFiles(root, { "t.mjs": content });
    expect(String(execFileSync("node", ["t.mjs"], { cwd: root }))).toBe("11111111\n");
  });

  it("hides credentials and unknown variables, also on the command line that it hands out", async () => {
    const home = plainFolder({ ".ssh/id": "PRIVATE", ".netrc": "PRIVATE", "dotfiles/models.json": "PRIVATE" });
    symlinkSync(join(home, "dotfiles/models.json"), join(agentDirectory, "models.json"));
    const variables = { HOME: home, OPENAI_API_KEY: "PRIVATE", ODD: "PRIVATE", CARGO_REGISTRY_TOKEN: "PRIVATE" };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    vi.stubEnv("UV_INDEX_URL", "https://me:PRIVATE@index.test");
    vi.stubEnv("GOFLAGS", "-mod=mod");
    const root = testdir();
    const command = `grep -rh '' ~ ${agentDirectory}; cat /proc/*/environ /proc/*/cmdline | tr '\\0' '\\n' | grep -E '[P]RIVATE|^GOFLAGS' | uniq`;
    const [program, ...args] = await viewCommand({ root }, ["sh", "-c", command]);
    expect(await outputOf({ root, command })).toBe("a program\nGOFLAGS=-mod=mod");
    expect(String(execFileSync(program, args))).toBe("a program\nGOFLAGS=-mod=mod\n");
  });

  it("has a time limit and bounded output, streams all of it, and knows what did not start", async () => {
    const root = testRepo();
    let streamed = 0;
    const long = await runInView({
      root,
      command: "yes | head -c 1000000; exit 3",
      onData: (chunk) => (streamed += chunk.length),
    });
    expect(long).toMatchObject({ outcome: { kind: "exited", code: 3 }, cannotStart: false });
    expect([streamed, long.output.length < 5000]).toEqual([1_000_000, true]);
    expect((await runInView({ root, command: "trap '' TERM; sleep 600", timeoutMs: 100 })).outcome.kind).toBe(
      "timed-out",
    );
    const signal = AbortSignal.abort();
    expect((await runInView({ root, tree: head(root), command: "true", signal })).outcome.kind).toBe("cancelled");
    expect((await runInView({ root, command: "no-such-runner" })).cannotStart).toBe(true);
    expect((await runInView({ root, cwd: "gone", command: "true" })).cannotStart).toBe(true);
  });

  it("refuses files and fixes that lead out of the tree or do not fit", async () => {
    const outside = testdir({ secret: "a" });
    const root = testRepo({ twice: "a a", "folder/x": "" });
    symlinkSync(outside, join(root, "link"));
    symlinkSync(join(outside, "secret"), join(root, "secret"));
    const tree = await snapshotOf(root);
    const refused = (request) =>
      expect(runInView({ root, tree, command: "true", ...request })).rejects.toThrow(ViewError);
    for (const path of ["../x", join(outside, "x"), "link/x", ".git/config", "", "folder", "twice/x"]) {
      await refused({ files: [{ path, content: "" }] });
    }
    for (const path of ["secret", "twice", "absent", "folder/x"])
      await refused({ edits: [{ path, oldText: "a", newText: "" }] });
    expect(await outputOf({ root, tree, files: [{ path: "secret", content: "b" }], command: "cat secret" })).toBe("b");
    expect(readFileSync(join(outside, "secret"), "utf8")).toBe("a");
  });

  it("ends with a killed Pi, with what it detached, and the tree is as it was", async () => {
    const cwd = testRepo({ a: "a" });
    writeFiles(cwd, { a: "unsaved work" });
    const rpc = await startRpc({ cwd, extensions: [join(import.meta.dirname, "fixtures/view-extension.ts")] });
    const before = stateOf(cwd);
    rpc.prompt("/view rm -rf a .git; setsid sleep 600 & readlink /proc/self/ns/pid; wait").catch(() => {});
    const namespace = (await rpc.waitFor((event) => event.method === "notify")).message.trim();
    const isInView = (pid) => {
      try {
        return readlinkSync(`/proc/${pid}/ns/pid`) === namespace && readFileSync(`/proc/${pid}/cmdline`).length > 0;
      } catch {
        return false;
      }
    };
    expect(readdirSync("/proc").some(isInView)).toBe(true);
    rpc.child.kill("SIGKILL");
    await waitUntil(() => !readdirSync("/proc").some(isInView));
    expect(stateOf(cwd)).toEqual(before);
  });

  it.for([
    ["go", "go run .", "m.go", 'package main\nfunc main() { println("WORD") }', { "go.mod": "module m\n" }],
    [
      "cargo",
      "cargo run -q",
      "src/main.rs",
      'fn main() { println!("WORD") }',
      { "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\n' },
    ],
  ])(
    "builds the snapshot's code with %s, after a build in place",
    needs("go", "cargo"),
    async ([, command, path, code, files]) => {
      for (const [name, value] of Object.entries(TOOLCHAIN_ENV)) vi.stubEnv(name, value);
      const root = testRepo({ ...files, ".gitignore": "target\nCargo.lock", [path]: code.replace("WORD", "base") });
      writeFiles(root, { [path]: code.replace("WORD", "edit") });
      execFileSync("sh", ["-c", command], { cwd: root, stdio: "ignore" });
      expect(await outputOf({ root, tree: head(root), command })).toBe("base");
    },
  );
});

it.each([
  [undefined, /Install bubblewrap/],
  ["echo 'bwrap: Unknown option --overlay-src' >&2; exit 1", /too old.*Install bubblewrap/],
  ["echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1", /uid map.*user namespaces/],
])("says why there is no sandbox and how to get one, and runs nothing (%#)", async (script, reason) => {
  const root = testdir(script ? { bwrap: `#!/bin/sh\n${script}` } : {});
  if (script) chmodSync(join(root, "bwrap"), 0o755);
  vi.stubEnv("PATH", root);
  expect(await probeSandbox()).toEqual({ available: false, reason: expect.stringMatching(reason) });
  await expect(runInView({ root, command: ": > ran" })).rejects.toThrow(reason);
  expect(await askForPlainCopy({ hasUI: false }, "")).toBe(false);
  expect(existsSync(join(root, "ran"))).toBe(false);
});
