import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { joinArguments } from "pi-workbench-core/host";

/** Where c8, nyc, Jest and Vitest leave what they record. */
const ISTANBUL_FILE = "coverage/coverage-final.json";
const ARTIFACTS = [ISTANBUL_FILE, "coverage/tmp", "coverage/v8", ".nyc_output"];

/** The ways on from a `coverage analyze` that names no artifact. None is chosen, since an old one would mislead. */
export function waysToCoverage(root: string): string[] {
  const found = ARTIFACTS.filter((path) => existsSync(resolve(root, path)));
  const analyse = (path: string): string => joinArguments(["coverage-analyze", "--runtime-coverage", path]);
  const first =
    found.length > 0
      ? found.map((path) => `Found here: ${analyse(path)}`)
      : [
          `To record an artifact, run your program or tests with NODE_V8_COVERAGE=coverage/v8, then: ${analyse("coverage/v8")}`,
        ];
  return [
    ...first,
    found.includes(ISTANBUL_FILE)
      ? `With no sidecar, complex functions that tests miss: health --coverage ${ISTANBUL_FILE}`
      : "With no sidecar or artifact, what no test imports: health --coverage-gaps",
  ];
}

export function noArtifactNamed(root: string): Error {
  const need =
    "coverage-analyze needs --runtime-coverage with a local V8 or Istanbul artifact, and Fallow's sidecar, which a bare /fallow coverage analyze offers to set up in Pi's terminal.";
  return new Error([need, ...waysToCoverage(root)].join("\n"));
}
