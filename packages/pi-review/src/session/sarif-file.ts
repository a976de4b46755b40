import { mkdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, resolveUserPath } from "pi-workbench-core/host";
import type { Draft } from "../findings/report.ts";
import { sarifText } from "../output/sarif.ts";

/** Writes "not finished" at once, so that a bad path costs nothing and an old file never passes for this run's. */
export async function claimSarifFile(cwd: string, typed: string): Promise<string> {
  const path = resolveUserPath(await realpath(cwd), typed);
  // Whoever takes --sarif for a switch names the file to review after it.
  if (await holdsSomethingElse(path)) {
    throw new Error(
      `--sarif would replace ${typed}, which is not SARIF. Name the file to write, such as review.sarif.`,
    );
  }
  await writeSarif(path, { findings: [], problems: ["The review did not finish."] });
  return path;
}

async function holdsSomethingElse(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile() || stats.size === 0 || /\.sarif(?:\.json)?$/i.test(path)) return false;
  return !/^\s*\{\s*"\$schema":\s*"[^"]*sarif/.test(await readFile(path, "utf8"));
}

export async function writeSarif(
  path: string | undefined,
  report: Pick<Draft, "findings" | "problems">,
): Promise<void> {
  if (!path) return;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, sarifText(report));
  } catch (cause) {
    throw new Error(`--sarif cannot write ${path}: ${messageOf(cause)}`, { cause });
  }
}
