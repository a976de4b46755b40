import { readFileSync } from "node:fs";
import { join } from "node:path";
import { anchorFor } from "pi-workbench-core/anchors";
import { runPi, testRepo } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { recordedRuns } from "../../../../tooling/reducer-fixtures/recorded.ts";

test("through Pi, a failed run's places carry anchors, unless a name fits two files", async () => {
  const { output } = recordedRuns().find(({ name }) => name === "gcc/failing");
  const cwd = testRepo({
    "lib/src/part7.c": "a\nb\n  return cart->weight;\n",
    "x/src/part19.c": "a\nb\n",
    "y/src/part19.c": "a\nb\n",
    "build.sh": `cat <<'END'\n${output}\nEND\nexit 1\n`,
  });
  const anchor = anchorFor(3, "  return cart->weight;");
  const script = [
    { tool: "bash", args: { command: "sh build.sh" } },
    { tool: "edit", args: { path: "lib/src/part7.c", edits: [{ op: "replace", anchor, text: "c" }] } },
  ];
  const { toolResults } = await runPi({ packages: ["pi-io-tools"], cwd, script });
  expect(toolResults[0].text.split("\n").slice(-4)).toEqual([
    "[Those places, as they are now]",
    "== lib/src/part7.c",
    `${anchor}|  return cart->weight;`,
    "Command exited with code 1",
  ]);
  expect(readFileSync(join(cwd, "lib/src/part7.c"), "utf8")).toBe("a\nb\nc\n");
});
