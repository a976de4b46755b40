import { join } from "node:path";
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

  const requestBytes = async (packages: PiOptions["packages"]): Promise<number> =>
    Buffer.byteLength(JSON.stringify((await (await promptWith({ cwd, packages }))()).requests[0]));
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
