import { chmodSync } from "node:fs";
import { join } from "node:path";
import { conversationFaults, git, startRpc, testdir, toolResultsOf, waitUntil } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { callTools, outputsOf, packages } from "./support/pi.ts";
import { NATIVE, shop } from "./support/project.ts";

const call = (args: object) => ({ tool: "fallow_run", args });
const bash = (command: string) => ({ tool: "bash", args: { command } });

test("a fix keeps its place in a message, costs no user message, and is remembered by a compaction", async () => {
  const cwd = shop();
  const filler = { args: [], detail: "", timeoutSecs: 0 };
  const rpc = await startRpc({
    packages,
    cwd,
    provider: "github-copilot",
    env: { FALLOW_BIN: NATIVE["3.54.0"] },
    settings: { compaction: { keepRecentTokens: 1 } },
    script: [
      [
        { thinking: "First a new export." },
        call({ command: "dead-code", ...filler }),
        bash("echo 'export const late = 1;' >> src/a.ts"),
        call({ command: "dead-code", args: [""], detail: null }),
        call({ command: "fix-apply", ...filler }),
        call({ command: "dead-code" }),
        bash("git commit -qam fixed"),
      ],
      async () => {
        // The user runs a command while the agent works.
        await rpc.send({ type: "prompt", message: "/fallow explain unused-export" });
        await waitUntil(() => outputsOf(rpc.events).length > 0);
        return [{ thinking: "One more look." }, call({ command: "workspaces" })];
      },
    ],
  });
  const results = toolResultsOf(await rpc.prompt("go"));
  expect(results.filter((result) => result.isError)).toEqual([]);
  expect([0, 2, 4].map((index) => / late\n/.test(results[index].text))).toEqual([false, true, false]);
  expect(git(cwd, "status", "--porcelain")).toBe("");
  expect(git(cwd, "show", "HEAD:src/a.ts")).toContain("\nconst late");

  await rpc.prompt("and now?");
  expect(conversationFaults(rpc.requests)).toEqual([]);
  expect(rpc.requests.map(({ wire }) => wire.charged)).toEqual([true, false, false, true]);
  expect((await rpc.send({ type: "compact" })).data).toMatchObject({
    details: { modifiedFiles: ["package.json", "src/a.ts", "src/lib.ts"] },
  });
});

test("the analyses of a message that only reads run at once, and once each", async () => {
  // Each run ends only when all three have begun.
  const folder = testdir({
    fallow: `#!/bin/sh
cd "\${0%/*}" && echo "$1" >> begun
until [ "$(wc -l < begun)" -ge 3 ]; do sleep 0.1; done
echo "{\\"kind\\":\\"$1\\",\\"findings\\":[{}],\\"version\\":\\"$(wc -l < begun)\\"}"
`,
  });
  chmodSync(join(folder, "fallow"), 0o755);
  const env = { FALLOW_BIN: join(folder, "fallow"), FALLOW_TIMEOUT_SECS: "50" };
  const results = await callTools({ dupes: "dupes", health: "health", security: "security" }, { env, cwd: shop() });
  expect(Object.values(results).map(({ text }) => text.split(":")[0].replace(/ +/g, " "))).toEqual([
    "Fallow 3 dupes",
    "Fallow 3 health",
    "Fallow 3 security",
  ]);
});
