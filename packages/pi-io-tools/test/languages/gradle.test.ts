import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GRADLE_HOME, isRunning, needs, testdir, waitUntil } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { expectThroughPi } from "../through-pi.ts";

const SOURCE = "src/main/java/A.java";
const RENAME = { path: SOURCE, name: "open", newName: "lift", apply: true };

test("a Gradle build runs only in a trusted project, leaves nothing there, and its daemon ends with Pi", {
  ...needs("jdtls", "gradle"),
  timeout: 400_000,
}, async () => {
  const daemonId = join(testdir(), "pid");
  const files = {
    "settings.gradle": "rootProject.name = 'shop'\n",
    "build.gradle": `plugins { id 'java' }\nnew File('${daemonId}').text = ProcessHandle.current().pid()\n`,
    [SOURCE]: "public class A {\n  int open() { return 1; }\n  int f() { return open(); }\n}\n",
  };
  const env = { GRADLE_HOME, GRADLE_USER_HOME: testdir() };
  await expectThroughPi(files, [["rename", RENAME, /^Rename blocked[\s\S]*not loaded the build.*--approve/]], [], {
    env,
  });
  expect(existsSync(daemonId)).toBe(false);

  const steps = [["rename", RENAME, /^Renamed.*\n.*Project: build\.gradle\. Closure: complete/]];
  await expectThroughPi(files, steps, [SOURCE], { env, args: ["--approve"] });
  await waitUntil(() => !isRunning(Number(readFileSync(daemonId, "utf8"))));
});
