import { resolve } from "node:path";
import { readTreeFile, type TreeSource } from "pi-workbench-core/git";
import { displayPath, isInside, messageOf } from "pi-workbench-core/host";
import { runInView } from "pi-workbench-core/sandbox";
import { type Proof, type ProofRun, proofFrom } from "../findings/proof.ts";
import type { Reproduction } from "../findings/schemas.ts";
import type { ReviewScope } from "../scope/scope.ts";

/** Where, and for how long, a reproduction runs. */
export interface TrialSite {
  root: string;
  timeoutMs: number;
  plainCopy?: true;
}

const MAX_TEST_CHARACTERS = 100_000;

/** Runs a test twice on the change, then on the base and with its fix. It stops once the test can prove nothing. */
export async function runTrials(
  site: TrialSite,
  scope: ReviewScope,
  given: Reproduction,
  signal: AbortSignal,
): Promise<Proof> {
  const test = withPlainPaths(given, scope);
  await refuseUnfit(test, scope);
  const runs: ProofRun[] = [];
  for (let count = 0; count < 2; count++) {
    const run = await runTrial(site, test, { on: "change", tree: scope.to, signal });
    runs.push(run);
    if (run.result !== "failed") return proofFrom(test, runs);
  }
  runs.push(await runTrial(site, test, { on: "base", tree: scope.from, signal }));
  if (test.fix?.length) {
    // A fix that does not apply takes nothing from what the other runs have shown.
    runs.push(
      await runTrial(site, test, { on: "fix", tree: scope.to, signal }).catch((cause) => unanswered("fix", cause)),
    );
  }
  return proofFrom(test, runs);
}

/** With no `tree`, it runs on the working tree as it is. */
export async function runTrial(
  site: TrialSite,
  { files, command, fix }: Reproduction,
  { on, tree, signal }: { on: ProofRun["on"]; tree?: TreeSource; signal: AbortSignal },
): Promise<ProofRun> {
  const edits = on === "fix" ? fix : undefined;
  const { passed, cannotStart, outcome, summary, output } = await runInView({
    ...site,
    tree,
    files,
    edits,
    command,
    signal,
  });
  signal.throwIfAborted();
  const hasFailed = outcome.kind === "exited" && !cannotStart;
  return { on, result: passed ? "passed" : hasFailed ? "failed" : "no-answer", summary, output };
}

/** A run that could not be made. */
export function unanswered(on: ProofRun["on"], cause: unknown): ProofRun {
  return { on, result: "no-answer", summary: messageOf(cause), output: "" };
}

/** Spells each path one way, from the top of the working tree. */
function withPlainPaths({ files, command, fix }: Reproduction, { root, directory }: ReviewScope): Reproduction {
  const plain = <T extends { path: string }>(entry: T): T => {
    const absolute = resolve(root, entry.path);
    return { ...entry, path: displayPath(isInside(directory, absolute) ? directory : root, absolute) };
  };
  return { command, files: files.map(plain), fix: fix?.map(plain) };
}

// Either of the last two would make a test fail and then pass whatever the change does.
async function refuseUnfit({ files, command, fix = [] }: Reproduction, scope: ReviewScope): Promise<void> {
  if (JSON.stringify([files, command, fix]).length > MAX_TEST_CHARACTERS) {
    throw new Error(`A reproduction may hold ${MAX_TEST_CHARACTERS} characters. Write a smaller one.`);
  }
  for (const { path, content } of files.filter(({ path }) => scope.files.some((file) => file.path === path))) {
    // A test that the user has kept is part of the change, and replaces only itself.
    const present = await readTreeFile(scope.to, path).catch(() => undefined);
    if (present?.toString() === content) continue;
    throw new Error(`${path} is part of the change, so a test may not replace it. Put the test in a new file.`);
  }
  const selfFix = fix.find(({ path }) => files.some((file) => file.path === path));
  if (selfFix)
    throw new Error(`The fix edits ${selfFix.path}, which is the test itself. It must mend the project's code.`);
}
