import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { createSandbox, mavenProject, needs, testdir } from "../testkit/index.ts";

async function runInSandbox(files, program, ...args) {
  const { cwd, env } = await createSandbox({ cwd: testdir(files) });
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

it("skips for a program that does not run, and names it", () => {
  expect(needs("git")).toEqual({});
  expect(needs("git", "no-such-program")).toEqual({ skip: true, meta: { missingPrograms: ["no-such-program"] } });
});

it("runs Go under a throwaway home", needs("go"), async () => {
  const files = { "go.mod": "module sample\n", "main.go": "package main\n\nfunc main() {}\n" };
  expect(await runInSandbox(files, "go", "list")).toBe("sample\n");
});

it("runs Cargo under a throwaway home", needs("cargo"), async () => {
  const files = { "Cargo.toml": '[package]\nname = "sample"\n', "src/main.rs": 'fn main() { print!("ran") }\n' };
  expect(await runInSandbox(files, "cargo", "run")).toBe("ran");
});

it("runs Maven offline", needs("mvn"), async () => {
  const files = mavenProject({
    "src/test/java/OneTest.java": "public class OneTest { @org.junit.Test public void a() {} }",
  });
  expect(await runInSandbox(files, "mvn", "--batch-mode", "test")).toContain("Tests run: 1, Failures: 0");
});
