import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createSandbox, PACKAGES, type PiOptions, runPi, testRepo, writeFiles } from "../../testkit/index.ts";
import { compare, type Row, type Trial, timed } from "../measure.ts";

const FILES = 20;

/** Twenty real TypeScript files of 100 to 1,000 lines, each of which is read, edited and then diffed. */
async function sessionTrial(corpus: string, packages: PiOptions["packages"], fileTools: object = {}): Promise<Trial> {
  const folder = join(corpus, "src/internal");
  const sources = readdirSync(folder)
    .filter((name) => name.endsWith(".ts"))
    .map((name) => [name, `${readFileSync(join(folder, name), "utf8")}markOne();\n`] as const)
    .filter(([, text]) => text.split("\n").length >= 100 && text.split("\n").length <= 1000)
    .slice(0, FILES);
  const calls = sources.flatMap(([path]) => [
    { tool: "read", args: { path } },
    { tool: "edit", args: { path, edits: [{ oldText: "markOne();", newText: "markTwo();" }] } },
    { tool: "bash", args: { command: `git diff --stat ${path}` } },
  ]);
  const files = Object.fromEntries(sources);
  const cwd = testRepo(files);
  return async () => {
    writeFiles(cwd, files);
    const sandbox = await createSandbox({ cwd, script: calls });
    writeFiles(sandbox.agentDir, { "io-tools/settings.json": JSON.stringify({ fileTools }) });
    return timed(async () => {
      const { toolResults } = await runPi({ sandbox, packages });
      if (toolResults.filter(({ isError }) => !isError).length !== 3 * FILES) throw new Error("A call failed.");
    })();
  };
}

export async function* sessionRows(corpus: string): AsyncIterable<Row> {
  const baseline = await sessionTrial(corpus, []);
  yield compare({
    work: "A session of 60 calls of `read`, `edit` and `bash`, start included: all five against bare Pi",
    ours: await sessionTrial(corpus, PACKAGES),
    baseline,
    atMost: 1.15,
  });
  yield compare({
    work: "The same with no error check after an edit",
    ours: await sessionTrial(corpus, PACKAGES, { errorCheck: { enabled: false } }),
    baseline,
  });
}
