import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { countTokens } from "gpt-tokenizer";
import { recordedRuns } from "../../reducer-fixtures/recorded.ts";
import { piEventFor, reduceEvent, textOf } from "../../reducer-fixtures/replay.ts";
import { testdir } from "../../testkit/index.ts";
import { compare, type Row } from "../measure.ts";
import { OPTIONS } from "../options.ts";

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

const TOOLCHAINS = /^(?:go|go-vet|cargo-\w+|maven|gradle|gcc|clang|make|ctest|node-test|mocha|ava|ruff|mypy|pip)\//;

function tokenRow(work: string, runs: { ours: string; pis: string }[], atMost?: number): Row {
  const ours = sum(runs.map((run) => countTokens(run.ours)));
  const pis = sum(runs.map((run) => countTokens(run.pis)));
  const target = atMost === undefined ? undefined : { atMost };
  return { work, value: ours / pis, target, detail: `${ours} against ${pis} in ${runs.length} runs` };
}

async function* fixtureRows(): AsyncIterable<Row> {
  const results = [];
  for (const run of recordedRuns()) {
    const event = await piEventFor(run.output, run.status);
    const pis = textOf(event) ?? "";
    const ours = (await reduceEvent(event)) ?? pis;
    const kept = (text: string): number =>
      run.facts.filter((fact) => stripVTControlCharacters(text).includes(fact)).length;
    results.push({ ...run, ours, pis, kept: kept(ours), keptByPi: kept(pis) });
  }
  const facts = sum(results.map(({ facts }) => facts.length));
  const kept = sum(results.map(({ kept }) => kept));
  const detail = `${kept} of ${facts} in ${results.length} recorded runs; Pi alone keeps ${sum(results.map(({ keptByPi }) => keptByPi))}`;
  yield { work: "Facts kept", value: (100 * kept) / facts, unit: "%", target: { atLeast: 100 }, detail };

  const failing = results.filter(({ status }) => status);
  const hidden = failing.filter(({ ours, status }) => !ours.endsWith(status)).length;
  yield {
    work: "Failing runs that lose their failing status",
    value: hidden,
    unit: "runs",
    target: { atMost: 0 },
    detail: `of ${failing.length}`,
  };

  const large = results.filter(({ output }) => Buffer.byteLength(output) > 8192);
  yield tokenRow("Tokens on outputs over 8 KB, against what Pi would send", large, 0.3);
  const toolchains = large.filter(({ name }) => TOOLCHAINS.test(name));
  yield tokenRow("The same for Go, Cargo, Java, C, node:test, Mocha, AVA, ruff, mypy and pip", toolchains, 0.2);
  if (!OPTIONS.verbose) return;
  for (const [tool, runs] of Map.groupBy(large, ({ name }) => dirname(name))) yield tokenRow(`Of ${tool}`, runs);
}

async function* hugeRows(label: string, output: string): AsyncIterable<Row> {
  const eventFile = join(
    testdir({ event: JSON.stringify(await piEventFor(output, "Command exited with code 1")) }),
    "event",
  );
  const addedMegabytes: number[] = [];
  // A process for each run, so that its peak memory is its own.
  const trial = (side: string) => (): number => {
    const script = join(import.meta.dirname, "../shell-reducer/huge-output.ts");
    const { ms, megabytes } = JSON.parse(
      execFileSync(process.execPath, [script, side, eventFile], { encoding: "utf8" }),
    );
    if (side === "reduce") addedMegabytes.push(megabytes);
    return ms;
  };
  const work = `100 MB of ${label}, against streaming it and splitting lines`;
  yield await compare({ work, ours: trial("reduce"), baseline: trial("split"), atMost: 3, pairs: 5 });
  yield {
    work: "Memory added by that",
    value: Math.max(...addedMegabytes),
    unit: "MB",
    target: { atMost: 100 },
    detail: "peak resident size, worst run",
  };
}

function repeatTo100MB(block: string): string {
  return block.repeat(Math.ceil(100e6 / Buffer.byteLength(block)));
}

export default async function* shellReducer(): AsyncIterable<Row> {
  yield* fixtureRows();
  const request = (n: number): string =>
    `2026-01-05T10:00:${n % 60} ${n % 1000 ? "INFO" : "ERROR"} GET /api/orders/${n} answered in ${n % 97} ms for customer ${n * 31}\n`;
  yield* hugeRows("server log", repeatTo100MB(Array.from({ length: 5000 }, (_, n) => request(n)).join("")));
  const vitest = recordedRuns().find(({ name }) => name === "vitest/failing")?.output ?? "";
  yield* hugeRows("Vitest output", repeatTo100MB(vitest.slice(0, vitest.indexOf(" × "))) + vitest);
}
