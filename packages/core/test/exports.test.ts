import { expect, it } from "vitest";
import released from "./fixtures/released-exports.json" with { type: "json" };

it.each(Object.entries(released))("still exports from %s all that was released", async (subpath, names) => {
  const module = await import(`pi-workbench-core${subpath.slice(1)}`);
  expect(names.filter((name) => module[name] === undefined)).toEqual([]);
});
