import { createSandbox, startRpc, testdir } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { releasedSession } from "../harness.ts";

test("a compaction lists the files of a rename: the model's, a script's, and one of version 0.1", async () => {
  const cwd = testdir({
    "c.ts": "export const one = 1;\n",
    "d.ts": 'import { one } from "./c";\n',
    "e.ts": "export const two = 1;\n",
    "f.ts": "export const three = 1;\n",
  });
  const rename = (path, name, apply) => ({ path, line: 1, name, newName: `${name}2`, apply, detail: "summary" });
  const script = [
    { tool: "rename", args: rename("c.ts", "one", true) },
    { tool: "codemode", args: { code: `await tools.rename(${JSON.stringify(rename("e.ts", "two", true))})` } },
    { tool: "rename", args: rename("f.ts", "three", false) },
  ];
  const settings = { compaction: { keepRecentTokens: 1 }, defaultTools: ["+codemode"] };
  const sandbox = await createSandbox({ cwd, script, settings });
  const pi = await startRpc({ packages: ["pi-io-tools"], sandbox, args: ["--session", releasedSession(cwd)] });
  await pi.prompt("go");
  await pi.prompt("and on");
  const { data } = await pi.send({ type: "compact" });
  expect(data.summary).toContain("<modified-files>\na.ts\nalone\nb.ts\nc.ts\nd.ts\ne.ts\nmixed\nplain\n</");
});
