import { countTokens } from "gpt-tokenizer";
import { runProcess } from "pi-workbench-core/process";
import { buildRequest } from "../../../packages/pi-fallow/src/commands/request.ts";
import { Locator } from "../../../packages/pi-fallow/src/render/locator.ts";
import { renderPage } from "../../../packages/pi-fallow/src/render/text.ts";
import { analyse } from "../../../packages/pi-fallow/src/runner/analyse.ts";
import { JSON_FLAGS } from "../../../packages/pi-fallow/src/runner/invoke.ts";
import { verifiedBinary } from "../../../packages/pi-fallow/src/runner/native.ts";
import { Runner } from "../../../packages/pi-fallow/src/runner/runner.ts";
import { FALLOW_BINS, testdir } from "../../testkit/index.ts";
import { compare, type Row, timed } from "../measure.ts";
import { startTimedPi } from "./timed-pi.ts";

const FALLOW_BIN = FALLOW_BINS["3.54.0"];

export async function* commandAgainstNative(cwd: string): AsyncIterable<Row> {
  const native = await verifiedBinary(FALLOW_BIN, { timeoutMs: 60_000 });
  if (!native) throw new Error("Fallow's native binary was not found.");
  const baseline = timed(() =>
    Promise.all([[], ["security"]].map((args) => runProcess(native.path, [...args, ...JSON_FLAGS], { cwd }))),
  );
  const ours = await startTimedPi(cwd, { FALLOW_BIN, TMPDIR: testdir() });
  yield await compare({
    work: "`/fallow` in a running Pi (RPC, every finding listed), against both native analyses run at once",
    ours,
    baseline,
    atMost: 1.25,
  });
}

export async function* firstPage(cwd: string): AsyncIterable<Row> {
  process.env.FALLOW_BIN = FALLOW_BIN;
  const { report } = await analyse(new Runner(), await buildRequest({ command: "issues", args: [] }, cwd));
  // An even sample keeps the corpus's own mix of kinds.
  const step = report.findings.length / 300;
  const findings = Array.from({ length: 300 }, (_, index) => report.findings[Math.floor(index * step)] ?? []).flat();
  const page = await renderPage({ ...report, findings }, new Locator(report.run, cwd));
  const shown = page.match(/^ \S/gm)?.length ?? 0;
  const tokens = countTokens(page);
  const detail = `${shown} findings in ${tokens} tokens, headings included`;
  yield {
    work: "First page of a report with 300 findings",
    value: shown,
    unit: "findings",
    target: { atLeast: 60 },
    detail,
  };
  yield {
    work: "Tokens for each finding on that page",
    value: tokens / shown,
    unit: "tokens",
    target: { atMost: 20 },
    detail,
  };
}
