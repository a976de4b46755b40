import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as fc from "fast-check";
import { testdir } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { readPlan, savePlan } from "../../src/plans/files.ts";

const NOW = new Date("2026-03-04T05:06:07Z");

describe("savePlan", () => {
  it.each([
    ["Add a cache!", "add-a-cache"],
    ["../../etc/passwd", "etc-passwd"],
    ["C:\\tmp\\x", "c-tmp-x"],
    ["添加 缓存", "添加-缓存"],
    ["कैश जोड़ें", "कैश-जोड़ें".normalize("NFC")],
    ["..", "plan"],
    ["𠀀".repeat(300), "𠀀".repeat(50)],
  ])("names the file for %s", async (title, slug) => {
    const { path } = await savePlan(testdir(), title, "text", NOW);
    expect(basename(path)).toBe(`2026-03-04T05-06-07-${slug}.md`);
  });

  it("stays in its folder whatever the title", async () => {
    const cwd = testdir();
    const staysInside = async (title) => dirname((await savePlan(cwd, title, "x")).path) === cwd;
    await fc.assert(fc.asyncProperty(fc.string({ unit: "binary", maxLength: 300 }), staysInside), { seed: 7 });
  });

  it("never overwrites a plan", async () => {
    const cwd = testdir();
    const plans = await Promise.all(["a", "b", "c"].map((content) => savePlan(cwd, "Same", content, NOW)));
    expect(plans.map(({ path }) => readFileSync(path, "utf8"))).toEqual(["a", "b", "c"].map((c) => `# Same\n\n${c}\n`));
  });

  it("refuses what it cannot save", async () => {
    await expect(savePlan(testdir(), "t", " \n")).rejects.toThrow("empty");
    await expect(savePlan(testdir(), "t", "x".repeat(2 ** 20))).rejects.toThrow("over 1 MB");
    await expect(savePlan(join(testdir({ ".agents": "" }), ".agents/plans"), "t", "x")).rejects.toThrow(
      "folder for plans cannot be made",
    );
  });
});

describe("readPlan", () => {
  const read = (content) => readPlan(join(testdir({ "my plan.md": content }), "my plan.md"));

  it("reads a file saved with a BOM and CRLF like a clean one", async () => {
    expect((await read("\uFEFF# Plän\r\nstep\r\n")).text).toBe("# Plän\nstep\n");
  });

  it("names the cause when it cannot", async () => {
    await expect(read("\n")).rejects.toThrow("it is empty");
    await expect(read(Buffer.from("Plän", "latin1"))).rejects.toThrow("utf-8");
    await expect(readPlan(join(testdir(), "gone.md"))).rejects.toThrow("no longer exists");
  });
});
