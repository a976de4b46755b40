import {
  createSandbox,
  PACKAGES,
  type PackageName,
  type PiResult,
  runPi,
  testdir,
  testRepo,
} from "../../testkit/index.ts";
import { compare, type Row, timed } from "../measure.ts";

async function promptIn(cwd: string, packages: readonly PackageName[]): Promise<() => Promise<PiResult>> {
  const sandbox = await createSandbox({ cwd });
  return async () => {
    const run = await runPi({ sandbox, packages, mode: "print" });
    if (run.stdout !== "done\n" || run.stderr) throw new Error(`The prompt failed: ${run.stderr}`);
    return run;
  };
}

export default async function* idle(): AsyncIterable<Row> {
  const repository = testRepo({ "package.json": '{"version":"1.0.0"}' });
  for (const [place, cwd] of [
    ["in a git repository", repository],
    ["outside one", testdir()],
  ] as const) {
    const work = `Warm start to the end of one prompt ${place}, all five against bare Pi`;
    const [ours, baseline] = [await promptIn(cwd, PACKAGES), await promptIn(cwd, [])];
    yield await compare({ work, ours: timed(ours), baseline: timed(baseline), atMost: 1.15, pairs: 21 });
  }

  const requestBytes = async (packages: readonly PackageName[]): Promise<number> =>
    Buffer.byteLength(JSON.stringify((await (await promptIn(repository, packages))()).requests[0]));
  const bare = await requestBytes([]);
  const each: string[] = [];
  for (const name of PACKAGES) each.push(`${name} ${(await requestBytes([name])) - bare}`);
  const value = (await requestBytes(PACKAGES)) - bare;
  yield {
    work: "Added to each model request",
    value,
    unit: "bytes",
    target: { atMost: 9000 },
    detail: each.join(", "),
  };
}
