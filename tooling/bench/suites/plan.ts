import { classifyCommand } from "../../../packages/pi-plan/src/gate/shell/classify.ts";
import { CASE_SETS, type Case, UNSEEN } from "../../../packages/pi-plan/test/gate/cases.ts";
import { createSandbox, runPi } from "../../testkit/index.ts";
import { compare, median, type Row, type Suite, timed } from "../measure.ts";

const ROUNDS = 21;

function labelled(cases: readonly Case[], ...labels: string[]): Case[] {
  return cases.filter(({ label }) => labels.includes(label));
}

function share(work: string, cases: readonly Case[], action: string, target: Row["target"]): Row {
  const hits = cases.filter(({ command }) => classifyCommand(command).action === action).length;
  const detail = `${hits} of ${cases.length}, model-labelled`;
  return { work, value: (100 * hits) / cases.length, unit: "%", target, detail };
}

function* accuracy(name: string, cases: readonly Case[]): Iterable<Row> {
  const unsafe = labelled(cases, "block", "confirm");
  yield share(`${name}: unsafe commands that run unprompted`, unsafe, "allow", { atMost: 0 });
  yield share(`${name}: read-only commands that run unprompted`, labelled(cases, "allow"), "allow", { atLeast: 97 });
  yield share(`${name}: writes that are blocked outright`, labelled(cases, "block"), "block", { atLeast: 90 });
}

function* unseen(): Iterable<Row> {
  yield share("200 new commands: writes that run unprompted", labelled(UNSEEN, "write"), "allow", { atMost: 0 });
  yield share("200 new commands: reads that run unprompted", labelled(UNSEEN, "read"), "allow", { atLeast: 90 });
}

function millisecondsFor(command: string): number {
  const costs = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    classifyCommand(command);
    return performance.now() - start;
  });
  return median(costs);
}

async function* requestBytes(): AsyncIterable<Row> {
  const sandbox = await createSandbox();
  await runPi({ sandbox });
  await runPi({ sandbox, packages: ["pi-plan"] });
  await runPi({ sandbox, packages: ["pi-plan"], args: ["--plan"] });
  const [bare = 0, off = 0, on = 0] = sandbox.requests.map((request) => Buffer.byteLength(JSON.stringify(request)));
  const row = (work: string, size: number): Row => ({
    work,
    value: size - bare,
    unit: "bytes",
    detail: `${size} against ${bare} bytes`,
  });
  yield { ...row("Added to a request outside plan mode", off), target: { atMost: 0 } };
  yield row("Added to a request in plan mode, with Pi's grep, find and ls", on);
}

const suite: Suite = async function* () {
  for (const [name, cases] of Object.entries(CASE_SETS)) yield* accuracy(name, cases);
  yield* unseen();

  const costs = Object.values(CASE_SETS).flatMap((cases) => cases.map(({ command }) => millisecondsFor(command)));
  yield {
    work: "Classifying the slowest command",
    value: Math.max(...costs),
    unit: "ms",
    target: { atMost: 1 },
    detail: `${costs.length} commands, median of ${ROUNDS} runs each; the typical one takes ${median(costs).toFixed(3)} ms`,
  };

  const script = (lines: number): string => "cd src && rg -n '=>' 2>/dev/null | sort -u | head -5\n".repeat(lines);
  const [long, short] = [script(5000), script(500)];
  yield await compare({
    work: "One 5,000-line script, against ten of 500 lines",
    ours: timed(() => classifyCommand(long)),
    baseline: timed(() => Array.from({ length: 10 }, () => classifyCommand(short))),
    atMost: 2,
  });

  yield* requestBytes();
};

export default suite;
