import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageDirectory } from "../testkit/index.ts";

export const FIXTURES: string = join(packageDirectory("pi-io-tools"), "test/reducer/fixtures");

export interface RecordedRun {
  /** `vitest/failing.colour` */
  name: string;
  path: string;
  output: string;
  /** Pi's closing sentence; empty after exit status 0. */
  status: string;
  facts: string[];
}

export function recordedRuns(): RecordedRun[] {
  return readdirSync(FIXTURES).flatMap((tool) => {
    const { runs }: { runs: { file: string; status: string; facts: string[] }[] } = JSON.parse(
      readFileSync(join(FIXTURES, tool, "runs.json"), "utf8"),
    );
    return runs.map(({ file, status, facts }) => {
      const path = join(FIXTURES, tool, file);
      return { name: `${tool}/${file.replace(/\.txt$/, "")}`, path, output: readFileSync(path, "utf8"), status, facts };
    });
  });
}
