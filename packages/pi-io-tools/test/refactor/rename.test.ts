import { testRepo } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { anchorsIn, failure } from "../harness.ts";
import { scene } from "./scene.ts";

const FOO = "export function foo() { return 1; }\n";

test("a narrowed file set that leaves a use out blocks it", async () => {
  const { apply } = scene(
    { "a.ts": FOO.replace("foo", "§"), "b.ts": 'import { foo } from "./a";\n' },
    { cwd: testRepo({ "a.ts": FOO }) },
  );
  expect(await failure(apply({ others: false }))).toMatch(/outside the file set[\s\S]*b.ts/);
});

test("a dry run writes nothing at any detail; apply recomputes, and old and fresh anchors work", async () => {
  const { tools, cursor, now, fill } = scene({
    "a.ts": `${FOO.replace("foo", "§")}\nfoo();\n\nfoo();\n\nfoo();\nend();\n`,
  });
  const old = anchorsIn(await tools.read("a.ts"));
  const run = (extra) => tools.rename({ ...cursor, newName: "bar", ...extra });
  const shown = async (detail) => Object.keys(anchorsIn(await run({ detail }))).length;
  expect([await shown("summary"), await shown("sample"), await shown("full")]).toEqual([0, 2, 4]);
  expect(await run({ newName: "end" })).toMatch(/^Rename blocked/);
  expect(now()).toEqual(fill("foo"));

  tools.put({ "late.ts": 'import { foo } from "./a";\n' });
  const result = await run({ apply: true });
  expect(tools.text("late.ts")).toContain("bar");
  await tools.edit("a.ts", { op: "delete", anchor: anchorsIn(result)[3] }, { op: "delete", anchor: old[6] });
  expect(tools.text("a.ts")).toBe(`${FOO.replace("foo", "bar")}\n\nbar();\nbar();\nend();\n`);
});

test.each([
  [{ maxFiles: 1 }, "1 file, 1"],
  [{ maxRegions: 1 }, "0 files, 2"],
  [{ maxVisibleLines: 2 }, "0 files, 1"],
  [{ maxBytes: 40 }, "0 files, 2"],
])("the budget %o cuts the listing and not the rename", async (renamePlanBudget, hidden) => {
  const { apply, now, fill } = scene(
    { "a.ts": `${FOO.replace("foo", "§")}\n§();\n`, "b.ts": 'import { § } from "./a";\n' },
    { settings: { renamePlanBudget } },
  );
  expect(await apply()).toContain(`[Not shown: ${hidden} changed line`);
  expect(now()).toEqual(fill("bar"));
});
