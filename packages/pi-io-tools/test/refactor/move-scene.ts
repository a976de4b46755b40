import { existsSync } from "node:fs";
import { join } from "node:path";
import { testRepo } from "pi-workbench-tooling/testkit";
import { expect } from "vitest";
import { layoutOnDisk, pathAfter } from "../../src/files/layout.ts";
import { repairMove } from "../../src/refactor/move/repair.ts";
import { applySplices } from "../../src/text/splice.ts";
import { bench } from "../harness.ts";

/** In the texts of `files`, `«old|new»` marks what a move has to change. */
export function side(files, which) {
  const pick = (text) => String(text).replace(/«([^|»]*)\|([^»]*)»/g, which === "before" ? "$1" : "$2");
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, pick(text)]));
}

/** Checks the repairs alone, with no server. */
export async function expectRepairs(files, from, to) {
  const before = side(files, "before");
  const { cwd } = bench(before);
  const layout = layoutOnDisk(
    cwd,
    Object.keys(files).map((path) => join(cwd, path)),
  );
  const { repairs } = await repairMove({ from: join(cwd, from), to: join(cwd, to) }, layout);
  const after = Object.entries(before).map(([path, text]) => {
    const splices = repairs.splices.get(join(cwd, path)) ?? [];
    return [
      path,
      applySplices(
        text,
        splices.toSorted((a, b) => a.from - b.from || a.to - b.to),
      ),
    ];
  });
  expect(Object.fromEntries(after)).toEqual(side(files, "after"));
  expect(repairs.blockers).toEqual([]);
  return repairs;
}

/** Makes the move in a repository, and checks every file. */
export async function expectMove(files, from, to) {
  const host = { distrust: () => undefined, programs: async () => ({}) };
  const tools = bench({}, { cwd: testRepo(side(files, "before")), host });
  const result = await tools.move(from, to);
  for (const [path, text] of Object.entries(side(files, "after")))
    expect(tools.text(pathAfter([{ from, to }], path)), path).toBe(text);
  expect(existsSync(join(tools.cwd, from))).toBe(false);
  return { ...tools, result };
}
