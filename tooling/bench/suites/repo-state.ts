import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { takeSnapshot } from "../../../packages/pi-repo-state/src/snapshot.ts";
import { type Files, git, testRepo, writeFiles } from "../../testkit/index.ts";
import { compare, type Row, timed } from "../measure.ts";

function files(count: number, text: string): Files {
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [`dir${n % 500}/file${n}.ts`, `${text}\n`]));
}

export default async function* repoState(): AsyncIterable<Row> {
  const cwd = testRepo(files(50_000, "export {};"));
  // Files as new as the index are read in full by every status, which would flatter both ratios.
  await sleep(1100);
  git(cwd, "status");
  writeFiles(cwd, { ...files(20, "changed"), "untracked.ts": "" });
  const baseline = timed(() => promisify(execFile)("git", ["status", "--porcelain=v2"], { cwd }));
  for (const [depth, atMost] of [
    ["quick", 1.3],
    ["full", 1.6],
  ] as const) {
    const work = `\`repo_state\` ${depth} on 50,000 files, against \`git status --porcelain=v2\``;
    yield await compare({ work, ours: timed(() => takeSnapshot(cwd, depth)), baseline, atMost, pairs: 21 });
  }
}
