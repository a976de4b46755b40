import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { testdir, writeFiles } from "../../testkit/index.ts";
import type { Row } from "../measure.ts";
import { edit, randomFrom, read, sessionIn } from "./tools.ts";

const TRIALS = 1000;
const WINDOW = 300;

/** Shows real code, lets another program insert, copy and delete blocks, then edits one line by its old anchor. */
// fallow-ignore-next-line complexity -- One trial, from top to bottom, in the order of its random draws.
export async function* driftTrials(corpus: string): AsyncIterable<Row> {
  const random = randomFrom(1);
  const folder = join(corpus, "src/internal");
  const sources = readdirSync(folder)
    .filter((name) => name.endsWith(".ts"))
    .map((name) => readFileSync(join(folder, name), "utf8").split("\n").slice(0, WINDOW))
    .filter((lines) => lines.length === WINDOW);
  const pick = (): string[] => sources[random(sources.length)] ?? [];
  const cwd = testdir();
  const tally = { wrong: 0, moved: 0, followed: 0, deleted: 0 };
  for (let trial = 0; trial < TRIALS; trial++) {
    const call = sessionIn(cwd);
    const lines = pick().map((text) => ({ text }));
    const save = (): void => writeFiles(cwd, { f: lines.map(({ text }) => `${text}\n`).join("") });
    save();
    const index = random(WINDOW);
    const target = lines[index];
    const shown = await read({ path: "f", limit: WINDOW }, call);
    const anchor = "lines" in shown ? shown.lines[index]?.anchor : undefined;
    // Every fifth trial deletes the very line, which is when a look-alike is most tempting.
    if (trial % 5 === 0) lines.splice(Math.max(0, index - random(3)), 3);
    for (let changes = 1 + random(3); changes > 0; changes--) {
      const [at, size, from] = [random(lines.length), 1 + random(8), random(WINDOW)];
      const donor = [[], pick(), lines.map(({ text }) => text)][random(3)] ?? [];
      lines.splice(at, donor.length === 0 ? size : 0, ...donor.slice(from, from + size).map((text) => ({ text })));
    }
    save();
    const expected = target ? lines.indexOf(target) : -1;
    await edit({ path: "f", edits: [{ op: "replace", anchor, text: "MARK" }] }, call).catch(() => {});
    const landed = readFileSync(join(cwd, "f"), "utf8").split("\n").indexOf("MARK");
    const hasMoved = expected >= 0 && expected !== index;
    tally.wrong += Number(landed >= 0 && landed !== expected);
    tally.deleted += Number(expected < 0);
    tally.moved += Number(hasMoved);
    tally.followed += Number(hasMoved && landed === expected);
  }
  yield {
    work: "Drift: edits of a wrong line",
    value: tally.wrong,
    unit: "edits",
    target: { atMost: 0 },
    detail: `${TRIALS} trials, ${tally.deleted} with the line deleted`,
  };
  yield {
    work: "Drift: moved lines followed",
    value: (100 * tally.followed) / tally.moved,
    unit: "%",
    target: { atLeast: 95 },
    detail: `${tally.followed} of ${tally.moved}`,
  };
}
