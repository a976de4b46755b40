import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { installPinned } from "../../testkit/index.ts";
import { corpusRepo } from "../corpus.ts";
import { cpuTimed, refs, sessionIn } from "../file-tools/tools.ts";
import { compare, type Row } from "../measure.ts";
import { memoryRow } from "../semantics/memory.ts";

// One name that a few files hold, and one that is all over the corpus.
const SYMBOLS = [
  { path: "src/internal/core.ts", name: "fiberRefLocally" },
  { path: "src/Function.ts", name: "dual" },
];

async function* onCorpus(cwd: string, { path, name }: (typeof SYMBOLS)[number]): AsyncIterable<Row> {
  const file = join(cwd, path);
  const text = readFileSync(file, "utf8");
  const offset = text.search(`(?<=\\nexport const )${name}\\b`);
  const cursor = { path, name, line: text.slice(0, offset).split("\n").length };
  const service = [
    join(import.meta.dirname, "../semantics/language-service.ts"),
    join(installPinned("typescript@6.0.3"), "typescript"),
    file,
    String(offset),
  ];
  yield compare({
    work: `Cold \`refs\` of \`${name}\`, against the TypeScript 6 language service`,
    ours: cpuTimed(async () => {
      const call = sessionIn(cwd);
      await refs(cursor, call);
      await (await call.servers()).stopAll();
    }),
    baseline: cpuTimed(() => execFileSync(process.execPath, service, { cwd })),
    atMost: 0.3,
    pairs: 3,
    costUnit: "ms CPU",
  });
  yield memoryRow(cwd, cursor);
}

export default async function* semantics(): AsyncIterable<Row> {
  const corpus = corpusRepo();
  for (const symbol of SYMBOLS) yield* onCorpus(corpus, symbol);
}
