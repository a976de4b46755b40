import { join, resolve } from "node:path";
import {
  createSandbox,
  git,
  PACKAGES,
  type PiOptions,
  type PiResult,
  runPi,
  testdir,
  testRepo,
} from "../../testkit/index.ts";
import { compare, type Row, timed } from "../measure.ts";
import { OPTIONS } from "../options.ts";

async function promptWith(options: PiOptions): Promise<() => Promise<PiResult>> {
  const sandbox = await createSandbox(options);
  return async () => {
    const run = await runPi({ ...options, sandbox, mode: "print" });
    if (run.stdout !== "done\n" || run.stderr) throw new Error(`The prompt failed: ${run.stderr}`);
    return run;
  };
}

export default async function* idle(): AsyncIterable<Row> {
  // A clone, because a remote is the usual case and gives the `[iter]` line more to look up.
  const cwd = testdir();
  git(cwd, "clone", testRepo({ "package.json": '{"version":"1.0.0"}' }), ".");
  const empty = join(testdir({ "empty.ts": "export default () => {};" }), "empty.ts");
  const baseline = timed(await promptWith({ cwd }));
  const setUps: [string, PiOptions, number?][] = [
    ["Warm start to the end of one prompt in a clone, all five against bare Pi", { packages: PACKAGES }, 1.15],
    ["The same with `PI_REPO_STATE_INJECT=off`", { packages: PACKAGES, env: { PI_REPO_STATE_INJECT: "off" } }, 1.15],
    ["The same with one empty extension instead", { extensions: [empty] }],
  ];
  for (const [work, options, atMost] of setUps) {
    yield await compare({ work, ours: timed(await promptWith({ cwd, ...options })), baseline, atMost, pairs: 21 });
  }

  const requestBytes = async (packages: PiOptions["packages"], extensions?: string[]): Promise<number> =>
    Buffer.byteLength(JSON.stringify((await (await promptWith({ cwd, packages, extensions }))()).requests[0]));
  const bare = await requestBytes([]);
  const each: string[] = [];
  for (const name of PACKAGES) each.push(`${name} ${(await requestBytes([name])) - bare}`);
  const value = (await requestBytes(PACKAGES)) - bare;
  yield {
    work: "Added to each model request",
    value,
    unit: "bytes",
    target: { atMost: 6500 },
    detail: each.join(", "),
  };

  const { against } = OPTIONS;
  if (!against) return;
  const earlier = PACKAGES.map((name) => resolve(against, "packages", name));
  yield await compare({
    work: "Warm start to the end of one prompt, all five against the earlier checkout's",
    ours: timed(await promptWith({ cwd, packages: PACKAGES })),
    baseline: timed(await promptWith({ cwd, extensions: earlier })),
    atMost: 1,
    pairs: 21,
  });
  const before = (await requestBytes([], earlier)) - bare;
  yield {
    work: "Bytes added, against the earlier checkout",
    value: value / before,
    detail: `${value} against ${before}`,
  };
}
