import { createSandbox, startRpc, testRepo, waitUntil, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { processesIn } from "./processes.ts";

const FILES = {
  "Cargo.toml": '[package]\nname = "m"\nedition = "2021"\n',
  "src/lib.rs": "pub fn open() {}\n",
  "A.java": "class A {}\n",
  "a.ts": "export const a = 1;\n",
  "a.py": "a = 1\n",
};
const read = (path) => ({ tool: "read", args: { path } });
const check = (path) => ({ tool: "diagnostics", args: { paths: [path] } });

async function start(fileTools, script) {
  const sandbox = await createSandbox({ cwd: testRepo(FILES), script });
  writeFiles(sandbox.agentDir, { "io-tools/settings.json": JSON.stringify({ fileTools }) });
  const pi = await startRpc({ packages: ["pi-io-tools"], sandbox });
  const isRunning = (name) => processesIn(pi.cwd).some(({ command }) => command.includes(name));
  return { pi, isRunning };
}

describe.skipIf(process.platform !== "linux")("through Pi, a read", () => {
  test("starts its language's server in the background, unless that is a heavy one", async () => {
    const script = [read("src/lib.rs"), read("A.java"), read("a.py"), "done", check("a.py")];
    const { pi, isRunning } = await start({}, script);
    await pi.prompt("read");
    await waitUntil(() => isRunning("pyright"));
    // By its answer, a server that an earlier read had started would be there too.
    await pi.prompt("check");
    expect(["rust-analyzer", "jdtls", "--lsp"].filter(isRunning)).toEqual([]);
    await pi.close();
  });

  test("starts none when the check is off", async () => {
    const { pi, isRunning } = await start({ errorCheck: { enabled: false } }, [read("a.py"), check("a.ts")]);
    await pi.prompt("go");
    expect(["--lsp", "pyright"].filter(isRunning)).toEqual(["--lsp"]);
    await pi.close();
  });
});
