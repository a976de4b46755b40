import { execFile } from "node:child_process";
import { appendFileSync, linkSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { SgRoot } from "@ast-grep/napi";
import { rgPath } from "@vscode/ripgrep";
import { parseTree } from "../../../packages/pi-io-tools/src/syntax/tree.ts";
import { installPinned, testdir, writeFiles } from "../../testkit/index.ts";
import { corpusRepo } from "../corpus.ts";
import { anchorTrials } from "../file-tools/anchor-trials.ts";
import { driftTrials } from "../file-tools/drift.ts";
import { manyEditsRow, rereadRows } from "../file-tools/growth.ts";
import { sessionRows } from "../file-tools/session.ts";
import { tokenRows } from "../file-tools/tokens.ts";
import { cpuTimed, edit, grep, read, search, sessionIn } from "../file-tools/tools.ts";
import { compare, type Row, type Trial, timed } from "../measure.ts";

const run = (cwd: string, command: string, ...args: string[]): Promise<unknown> =>
  promisify(execFile)(command, args, { cwd, maxBuffer: 2 ** 28 });
const plainText = (lines: number): string =>
  Array.from({ length: lines }, (_, index) => `item ${index} of a list;\n`).join("");

/** Edits that take turns to make and undo one change. */
function toggling(
  path: string,
  a: string,
  b: string,
): () => { path: string; edits: { oldText: string; newText: string }[] } {
  let turn = 0;
  return () => ({ path, edits: [turn++ % 2 ? { oldText: b, newText: a } : { oldText: a, newText: b }] });
}

/** Every parse ends in one call for the tree's root. */
async function countParses(work: () => Promise<unknown>): Promise<number> {
  const prototype = SgRoot.prototype as unknown as { root(): unknown };
  const { root } = prototype;
  let count = 0;
  prototype.root = function () {
    count++;
    return root.call(this);
  };
  await work().finally(() => Object.assign(prototype, { root }));
  if (count === 0) throw new Error("No parse was seen.");
  return count;
}

async function* onCorpus(corpus: string): AsyncIterable<Row> {
  const code = readFileSync(join(corpus, "src/internal/core.ts"), "utf8");
  const cwd = testdir({ "a.ts": `${code}markOne();\n` });
  const [call, next] = [sessionIn(cwd), toggling("a.ts", "markOne();", "markTwo(;")];
  const parses = await countParses(() => edit(next(), call));
  yield {
    work: "Parses in an `edit` that adds a syntax error",
    value: parses,
    unit: "parses",
    target: { atMost: 2 },
    detail: "counted at the parser",
  };
  yield compare({
    work: "That whole `edit` of 3,000 lines of TypeScript, against one parse",
    ours: cpuTimed(() => edit(next(), call)),
    baseline: cpuTimed(() => parseTree({ name: "TypeScript" }, code)),
    costUnit: "ms CPU",
  });
  for (const pattern of ["makeSemaphore", "export const"]) {
    yield compare({
      work: `\`grep\` for \`${pattern}\`, against bare ripgrep`,
      ours: timed(() => grep({ pattern }, sessionIn(corpus))),
      baseline: timed(() => run(corpus, rgPath, "--line-number", pattern, ".")),
      atMost: 1.5,
      pairs: 41,
    });
  }
  const cli = join(installPinned("@ast-grep/cli@0.51.1"), `@ast-grep/cli-linux-${process.arch}-gnu/ast-grep`);
  for (const pattern of ["unsafeMakeSemaphore($$$)", "core.uninterruptibleMask($_)"]) {
    yield compare({
      work: `\`search\` for \`${pattern}\`, against the ast-grep CLI`,
      ours: cpuTimed(() => search({ pattern }, sessionIn(corpus))),
      baseline: cpuTimed(() => run(corpus, cli, "run", "--pattern", pattern, "--lang", "ts", "src")),
      atMost: 0.7,
      pairs: 5,
      costUnit: "ms CPU",
    });
  }
}

async function* scaling(): AsyncIterable<Row> {
  const tenfold = (work: string, trialFor: (scale: number) => Trial): Promise<Row> =>
    compare({
      work: `Ten times ${work}`,
      ours: trialFor(10),
      baseline: trialFor(1),
      atMost: 12,
      pairs: 7,
      costUnit: "ms CPU",
    });
  yield tenfold("the lines: `read`, outside change, `edit`", (scale) => {
    const [cwd, text] = [testdir(), plainText(20_000 * scale)];
    return cpuTimed(async () => {
      const call = sessionIn(cwd);
      writeFiles(cwd, { f: text });
      const shown = await read({ path: "f", offset: 5000, limit: 1 }, call);
      writeFiles(cwd, { f: `new\n${text}` });
      await edit(
        { path: "f", edits: [{ op: "delete", anchor: "lines" in shown ? shown.lines[0]?.anchor : "" }] },
        call,
      );
    });
  });
  yield tenfold("the declarations: a Structure Map", (scale) => {
    const cwd = testdir({
      "a.ts": Array.from({ length: 2000 * scale }, (_, index) => `function f${index}(a) {\n}\n`).join(""),
    });
    return cpuTimed(() => read({ path: "a.ts" }, sessionIn(cwd)));
  });
  yield tenfold("the files: `grep` and `search`", (scale) => {
    const cwd = testdir(
      Object.fromEntries(Array.from({ length: 200 * scale }, (_, index) => [`${index}.ts`, "go(1);\n".repeat(20)])),
    );
    return cpuTimed(() =>
      Promise.all([grep({ pattern: "go" }, sessionIn(cwd)), search({ pattern: "go($_)" }, sessionIn(cwd))]),
    );
  });
}

async function hugeLogs(): Promise<Row> {
  const cwd = testdir();
  const megabyte = `${"x".repeat(80)} request failed\n`.repeat(10_922);
  for (let size = 0; size < 95; size++) appendFileSync(join(cwd, "0.log"), megabyte);
  for (let copy = 1; copy < 8; copy++) linkSync(join(cwd, "0.log"), join(cwd, `${copy}.log`));
  const start = process.memoryUsage.rss();
  let peak = start;
  const sampler = setInterval(() => {
    peak = Math.max(peak, process.memoryUsage.rss());
  }, 5);
  const { text } = await grep({ pattern: "failed", context: 3 }, sessionIn(cwd));
  await read({ path: "7.log", offset: 1_000_000, limit: 50 }, sessionIn(cwd));
  clearInterval(sampler);
  return {
    work: "Memory added by `grep` with context, and a ranged `read`, over eight 95 MB logs",
    value: (peak - start) / 2 ** 20,
    unit: "MB",
    target: { atMost: 100 },
    detail: text.split("\n", 1)[0] ?? "",
  };
}

async function mixedTrials(): Promise<Row> {
  const outcomes = await anchorTrials(testdir(), 10_000);
  const sum = (field: "accepted" | "refused"): number => outcomes.reduce((total, each) => total + each[field], 0);
  return {
    work: "Anchors that reach a wrong line, in random sessions with forks, restarts and evictions",
    value: outcomes.filter(({ wrong }) => wrong).length,
    unit: "sessions",
    target: { atMost: 0 },
    detail: `${outcomes.length} sessions; ${sum("accepted")} anchors accepted and ${sum("refused")} refused at their ends`,
  };
}

export default async function* fileTools(): AsyncIterable<Row> {
  yield hugeLogs();
  const corpus = corpusRepo();
  yield* sessionRows(corpus);
  yield* onCorpus(corpus);
  yield* tokenRows(dirname(rgPath));
  yield* driftTrials(corpus);
  yield mixedTrials();
  yield* rereadRows();
  yield manyEditsRow();
  yield* scaling();
}
